// From shards to batches: rows with their class positions and checked weights.
#pragma once

#include "engine/data/dataset.h"
#include "engine/models/bayes/product.h"

namespace ogive::bayes {

enum class Rows : std::uint8_t {
  all,
  complete,  ///< A row with a missing value gets a weight of 0.
};

/// Without labels, every row is of the first class. Throws `InputError` for a bad weight, and for
/// a label that is not among the sorted `classes`.
void for_each_batch(const Shard& shard, ConstSpan classes, Rows rows,
                    const std::function<void(const Batch&)>& use);

/// A rough cost on one core of gathering or scoring one row.
double nanoseconds_per_row(const BayesState& state, const DataShape& shape);

}  // namespace ogive::bayes
