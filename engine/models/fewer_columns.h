// The same regression on fewer columns, for data with more columns than it can fill. Under a prior
// that treats all columns alike, the optimum has no part in any direction that the rows do not
// span, so those directions need not be carried. Each copy made here is smaller than the solver's
// state would have been.
#pragma once

#include <ogive/linear_models.h>

#include <functional>
#include <optional>

#include "engine/data/dataset.h"
#include "engine/data/owned_matrix.h"

namespace ogive {

struct FewerColumns {
  OwnedMatrix features;
  /// From weights on `features` to those on the original columns: row-major, for some outputs.
  std::function<Vector(ConstSpan weights, Index outputs)> expand;
};

/// For sparse data: drops the empty columns. With `rotate`, which needs a Gaussian prior or none,
/// it also merges the columns that only one and the same row has. Returns nothing if little is
/// gained.
std::optional<FewerColumns> drop_idle_columns(const Dataset& data, Index outputs, bool rotate);

/// For dense data, and a Gaussian prior or none: each row's coordinates in an orthonormal basis of
/// the rows' span. Returns nothing unless the rows are few and clearly independent.
std::optional<FewerColumns> span_of_rows(const MatrixView& features, const Executor& executor);

}  // namespace ogive
