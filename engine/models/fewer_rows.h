// Least squares sees its rows only through their total weight, means and covariances. So pairs of
// points on either side of the mean, along each row of the covariance's triangular factor, stand in
// for any number of rows exactly; and the many fits of a path then read the data twice in all.
#pragma once

#include <optional>

#include "engine/data/owned_matrix.h"
#include "engine/models/regression_setup.h"

namespace ogive {

struct FewerRows {
  OwnedMatrix features;
  OwnedMatrix targets;
  Vector weights;

  [[nodiscard]] RowData view() const { return {features.view(), targets.view(), weights}; }
};

/// Stand-ins for `data`, stored as it is, dense or sparse. Returns nothing where they would not be
/// much fewer, or the columns are too nearly dependent for a covariance to hold them.
std::optional<FewerRows> stand_in_rows(const RegressionSetup& setup, const Dataset& data);

}  // namespace ogive
