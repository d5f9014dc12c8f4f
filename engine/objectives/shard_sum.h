// An objective made from a function of one shard. Second derivatives come from differences.
#pragma once

#include <functional>
#include <memory>

#include "engine/data/dataset.h"
#include "engine/objectives/objective.h"

namespace ogive {

/// The function to minimise is the sum of `shard` over the data, plus `extra`.
struct ShardSum {
  Index parameters = 0;
  /// Returns the rows' sum and adds their gradient to `gradient`. Runs on several threads at once,
  /// and on mini-batches, which have `rows.picks`. If empty, there is only `extra`.
  std::function<double(const Shard& shard, ConstSpan x, Span gradient)> shard = {};
  /// An optional term beside the rows, which adds its gradient in the same way. Only `stochastic`
  /// calls it from several threads at once.
  std::function<double(ConstSpan x, Span gradient)> extra = {};
  /// 0 guesses it from the number of parameters.
  double nanoseconds_per_row = 0;
  /// See `Traits::likelihood`.
  bool likelihood = false;
};

std::unique_ptr<Objective> shard_sum_objective(Dataset data, ShardSum sum);

}  // namespace ogive
