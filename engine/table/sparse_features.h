// Moves LIBSVM features from one numbering of columns to another.
#pragma once

#include <ogive/table.h>

#include "engine/data/owned_matrix.h"
#include "engine/table/cells.h"

namespace ogive {

/// Whether every column of `from` is the same column of `to`.
bool is_prefix(const FeatureIndices& from, const FeatureIndices& to);

/// The `rows` of the table's features, in the columns of `to`. Features that `to` lacks are left
/// out, and their values counted in `unknown`.
OwnedMatrix renumber_features(const Table& table, const Rows& rows, const FeatureIndices& to,
                              const Executor& executor, Index& unknown);

}  // namespace ogive
