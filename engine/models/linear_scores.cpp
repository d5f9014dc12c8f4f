#include "engine/models/linear_scores.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include "engine/models/columns.h"
#include "kernels/vectors.h"

namespace ogive {

using kernels::Block;
using kernels::kBlockStride;

void check_widths(const Coefficients& coefficients, const MatrixView& x,
                  const MatrixView& offsets) {
  if (x.columns != coefficients.columns()) {
    throw InputError(fmt::format("the features have {} columns, but the model has {}", x.columns,
                                 coefficients.columns()));
  }
  if (!offsets.absent() && offsets.columns != coefficients.outputs()) {
    throw InputError(fmt::format("the offsets have {} columns, but the model has {} scores",
                                 offsets.columns, coefficients.outputs()));
  }
}

void finish_scores(const Shard& shard, const Block& block, Index outputs) {
  static constexpr double kZeros[kernels::kBlockRows] = {};
  double probe = 0;
  for (Index k = 0; k < outputs; ++k) {
    double* const scores = block.scores + k * kBlockStride;
    for (Index row = 0; row < block.rows.count && !shard.offsets.absent(); ++row) {
      scores[row] += kernels::element(shard.offsets, block.rows[row], k);
    }
    probe += kernels::dot(scores, kZeros, kernels::round_up(block.rows.count, kernels::kPadding));
  }
  if (probe == 0) return;
  find_bad_value({shard, block.rows, shard.origin});
  throw InputError(
      fmt::format("a score near row {} overflows; rescale the features", block.rows[0]));
}

}  // namespace ogive
