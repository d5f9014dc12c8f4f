// What the sums of inference and diagnosis read beside the features.
#pragma once

#include "engine/data/row_values.h"
#include "engine/objectives/regression/row_loss.h"

namespace ogive::inference {

/// Calls `use(class, share)` for each class that a row of positive weight has a share in. The rows
/// of a linear regression are all of class 0.
template <class Use>
void for_each_class(const regression::Likelihood& likelihood, const Shard& shard, Index row,
                    const Use& use) {
  if (row_weight(shard, row) == 0) return;
  if (likelihood.loss == regression::Loss::squared) return use(0, 1.0);
  if (!likelihood.fractional) {
    return use(regression::position_of(kernels::element(shard.targets, row), likelihood.classes),
               1.0);
  }
  for (Index k = 0; k < std::ssize(likelihood.classes); ++k) {
    const double share = class_share(shard, row, k);
    if (share > 0) use(k, share);
  }
}

/// Calls `use(block)` with each row's slopes, its weighted residuals, as the block's first factors.
template <class Use>
void for_each_slope(const regression::Problem& problem, kernels::Sweep job, const Shard& shard,
                    const Use& use) {
  regression::RowLoss loss(problem);
  Buffer<double> slopes(problem.terms.outputs * kernels::kBlockStride);
  regression::run_sweep(job, shard, [&](kernels::Block block) {
    block.factors = slopes.data();
    loss.evaluate(shard, block, false);
    use(block);
  });
}

/// Enough rows to show that most columns are in order, spread evenly.
inline Dataset glimpse(const Dataset& data, Index rows = 2000) {
  return data.sample(data.shape().rows / rows);
}

}  // namespace ogive::inference
