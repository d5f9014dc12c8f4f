// Chooses the columns of a sparse matrix from the LIBSVM indices that occur in it.
#pragma once

#include <ogive/table.h>

#include "engine/data/owned_matrix.h"

namespace ogive {

/// `matrix.indices` come as unsigned LIBSVM indices less 1, and leave as columns. Of a
/// matrix that is not the `whole` data, it cannot be told whether a list of them would pay.
FeatureIndices assign_columns(OwnedMatrix& matrix, bool has_index_0, Index largest_index,
                              bool whole);

}  // namespace ogive
