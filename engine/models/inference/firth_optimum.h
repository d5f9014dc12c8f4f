// Firth's objective is not convex. Near zero, a row with an outlying feature adds much information,
// and so can hold a fit in a poor local optimum, far from the likelihood's own.
#pragma once

#include "engine/objectives/regression/problem.h"
#include "engine/solvers/minimize.h"

namespace ogive::inference {

/// `found` is where `options` have led on `firth`, the `firth_objective` of `problem`. Looks for
/// another valley on the way to the likelihood's optimum, and returns the lower of the two.
Solution better_firth_optimum(const Objective& firth, const regression::Problem& problem,
                              Solution found, const SolverOptions& options);

}  // namespace ogive::inference
