// Checks a caller's sparse matrix, so that kernels can trust its indices.
#pragma once

#include <optional>

#include "engine/data/owned_matrix.h"
#include "engine/runtime/executor.h"

namespace ogive {

/// Throws `InputError` for starts that fall or an index out of range. Returns a copy in CSR if the
/// matrix is stored by columns or a row repeats an index, and nothing if it can be used as it is.
std::optional<OwnedMatrix> as_plain_rows(const MatrixView& sparse, const Executor& executor);

}  // namespace ogive
