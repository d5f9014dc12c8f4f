// The last steps of a direct least-squares fit, given the factor of its Hessian.
#pragma once

#include <ogive/linear_models.h>

#include "engine/objectives/regression/objective.h"

namespace ogive {

/// Of all the solutions, takes the one with the shortest weights.
void shorten(const regression::Problem& problem, const Curvature& hessian, Span parameters);

/// Where the problem is small or ill-conditioned, wins back the digits that rounding has cost:
/// iterative refinement, with residuals in extended precision (Bjorck, "Iterative refinement of
/// linear least squares solutions", 1967).
void refine(const regression::RegressionObjective& objective, const Curvature& hessian,
            Coefficients& coefficients);

}  // namespace ogive
