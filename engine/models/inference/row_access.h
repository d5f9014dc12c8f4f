// What the sums of inference and diagnosis read beside the features.
#pragma once

#include <algorithm>

#include "engine/objectives/regression/row_loss.h"

namespace ogive::inference {

/// The row's weight, without its class's.
inline double frequency(const Shard& shard, Index row) {
  return shard.weights.absent() ? 1 : kernels::element(shard.weights, row);
}

/// Calls `use(class, share)` for each class that a row of positive weight has a share in. The rows
/// of a linear regression are all of class 0.
template <class Use>
void for_each_class(const regression::Likelihood& likelihood, const Shard& shard, Index row,
                    const Use& use) {
  if (frequency(shard, row) == 0) return;
  if (likelihood.loss == regression::Loss::squared) return use(0, 1.0);
  const Vector& classes = likelihood.classes;
  const double first = kernels::element(shard.targets, row);
  if (!likelihood.fractional) {
    return use(std::lower_bound(classes.begin(), classes.end() - 1, first) - classes.begin(), 1.0);
  }
  for (Index k = 0; k < std::ssize(classes); ++k) {
    const double share = shard.targets.columns > 1 ? kernels::element(shard.targets, row, k)
                         : k == 1                  ? first
                                                   : 1 - first;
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
