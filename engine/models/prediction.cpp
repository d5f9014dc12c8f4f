#include "engine/models/prediction.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>

#include "engine/models/columns.h"
#include "kernels/vectors.h"

namespace ogive {

using kernels::Block;
using kernels::kBlockStride;

void check_features(const MatrixView& x, Index columns) {
  if (x.columns == columns) return;
  throw InputError(
      fmt::format("the features have {} columns, but the model has {}", x.columns, columns));
}

void check_offsets(const MatrixView& offsets, Index outputs) {
  if (offsets.absent() || offsets.columns == outputs) return;
  throw InputError(fmt::format("the offsets have {} columns, but the model has {} scores",
                               offsets.columns, outputs));
}

void check_room(std::span<const Index> out, Index rows) {
  if (std::ssize(out) == rows) return;
  throw InputError(fmt::format("there is room for {} predictions, not {}", out.size(), rows));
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

void write_block(const double* scores, Index columns, kernels::RowSet rows, OutputView out) {
  for (Index k = 0; k < columns; ++k) {
    double* const first = out.values + rows.first * out.row_stride + k * out.column_stride;
    for (Index row = 0; row < rows.count; ++row)
      first[row * out.row_stride] = scores[k * kBlockStride + row];
  }
}

void write_best_classes(double* scores, Index classes, kernels::RowSet rows, std::span<Index> out) {
  Index* const best = &out[rows.first];
  double* const top = scores;
  std::fill_n(best, rows.count, 0);
  for (Index k = 1; k < classes; ++k) {
    for (Index row = 0; row < rows.count; ++row) {
      const double score = scores[k * kBlockStride + row];
      best[row] += (k - best[row]) * static_cast<Index>(score > top[row]);
      top[row] = std::max(top[row], score);
    }
  }
}

Vector labels_at(std::span<const Index> positions, ConstSpan classes) {
  Vector labels(positions.size());
  std::ranges::transform(positions, labels.begin(), [&](Index at) { return classes[at]; });
  return labels;
}

}  // namespace ogive
