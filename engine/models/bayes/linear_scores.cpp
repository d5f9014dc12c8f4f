#include "engine/models/bayes/linear_scores.h"

#include <algorithm>
#include <cmath>

#include "kernels/vectors.h"

namespace ogive::bayes {

bool add_linear_scores(const kernels::Sweep& job, kernels::RowSet rows, ScoreBlock& block) {
  using kernels::kBlockStride;
  const Index classes = job.scores.outputs;
  Buffer<double> scratch(kernels::sweep_scratch(job));
  Buffer<double> scores(classes * kBlockStride);
  Index done = 0;
  kernels::sweep(job, rows, scratch.data(), [&](const kernels::Block& part) {
    for (Index k = 0; k < classes; ++k) {
      std::copy_n(part.scores + k * kBlockStride, part.rows.count,
                  &scores[k * kBlockStride + done]);
    }
    done += part.rows.count;
  });
  // A value that is not finite spoils every class's score, so the first class's show it.
  if (!std::isfinite(kernels::dot(scores.data(), scores.data(), rows.count))) return false;
  for (Index k = 0; k < classes; ++k) {
    kernels::add_scaled(1, &scores[k * kBlockStride], &block.at(k, 0), rows.count);
  }
  return true;
}

}  // namespace ogive::bayes
