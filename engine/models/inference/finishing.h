// Newton's method from a converged fit to full precision. Its last Hessian gives the errors.
#pragma once

#include "engine/models/regression_fit.h"

namespace ogive::inference {

struct Finish {
  /// Its curvature is null if the objective is not finite.
  Point point;
  /// Whether the last step was too short to matter to the Hessian, which also rules out separation.
  bool settled = false;
};

/// Whether a fit may be moved once its solver is done: the caller has not said where to stop.
bool may_finish(const SolverOptions& solver);

/// Whether the Hessian takes long enough that a second one is worth avoiding.
bool is_large(const regression::Problem& problem);

/// Moves `fit`, unless it is at full precision already.
Finish finish(const regression::RegressionObjective& objective, const RegressionSetup& setup,
              RegressionFit& fit);

}  // namespace ogive::inference
