// Moves LIBSVM features from one numbering of columns to another.
#pragma once

#include <ogive/table.h>

#include "engine/data/owned_matrix.h"
#include "engine/table/cells.h"

namespace ogive {

/// Whether every column of `from` is the same column of `to`.
bool is_prefix(const FeatureIndices& from, const FeatureIndices& to);

/// Whether only the indices that occur should become columns.
bool worth_listing(Index largest_index, Index entries);

/// Adds the `rows` of the table's features to `matrix`, in the columns of `to`. Returns the number
/// of values that were left out, of features that `to` lacks.
Index append_features(const Table& table, const Rows& rows, const FeatureIndices& to,
                      const Executor& executor, OwnedMatrix& matrix);

}  // namespace ogive
