// An objective whose variables are scaled already, so that no solver need spend two passes for each
// of them on finding that out.
#pragma once

#include "engine/objectives/objective.h"

namespace ogive::bayes {

/// Near its optimum, `inner` curves by at least `least_curvature` in every direction, which bounds
/// the gap. Its Hessian is on offer only `with_hessian`.
std::unique_ptr<Objective> scaled_objective(std::unique_ptr<Objective> inner,
                                            double least_curvature, bool with_hessian);

}  // namespace ogive::bayes
