// Fits along a range of prior strengths, each started from those before it.
#pragma once

#include <ogive/path.h>

#include <functional>

#include "engine/models/regression_fit.h"

namespace ogive {

/// The values given, checked, or the default ones.
Vector c_values_of(const RegressionSetup& setup, const PathOptions& path);

/// Fits each value, from the strongest prior to the weakest, and passes on its position and fit.
/// Throws `Cancelled` if a fit is. The time limit is for each fit.
void follow_path(const RegressionSetup& setup, const Dataset& data, const Vector& c_values,
                 const std::function<void(Index, RegressionFit)>& use);

}  // namespace ogive
