// A regression's working set, gathered column by column with each row's curvature, so that a
// coordinate costs only its column's values (Yuan, Ho and Lin, "An improved GLMNET for
// L1-regularized logistic regression", 2012).
#pragma once

#include <memory>
#include <span>

#include "engine/objectives/regression/problem.h"

namespace ogive::regression {

/// Returns null where the copy would be too large.
std::unique_ptr<Coordinates> gather_coordinates(const Problem& problem, ConstSpan x,
                                                std::span<const Index> parameters);

}  // namespace ogive::regression
