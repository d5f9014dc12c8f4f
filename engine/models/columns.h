// What a regression needs to know of its feature columns.
#pragma once

#include "engine/data/dataset.h"

namespace ogive {

/// Squares and their sums must neither overflow nor vanish.
inline constexpr double kLargestFeature = 1e140;
inline constexpr double kSmallestScale = 1e-140;

struct ColumnSample {
  /// A value near each column's middle, which no outlier moves; or empty, for zeros. Of sparse
  /// columns, only those that are stored in every row and lie far from zero have one.
  Vector centre;
  /// Columns whose sampled values are not all zero, yet all under `kSmallestScale`.
  std::vector<Index> tiny;
};

/// From a few rows.
ColumnSample sample_columns(const Dataset& data);

/// Each column's weighted standard deviation, over the total weight; 0 for a constant column.
Vector standard_deviations(const Dataset& data, const Vector& centre);

/// Throws `InputError`, with its place, for a feature or an offset that is not finite or is beyond
/// `largest`. Slow: for when a result has shown that there may be one.
void find_bad_value(const Shard& shard, double largest = kLargestFeature);

/// Throws `InputError` if all of a column is under `kSmallestScale`.
void check_scale(const Dataset& data, Index column);

}  // namespace ogive
