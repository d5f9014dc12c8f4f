// From a fit's Hessian to its `Inference`.
#pragma once

#include "engine/models/inference/goodness.h"
#include "engine/models/inference/joint_tests.h"

namespace ogive::inference {

/// `objective` is the fit's, and `kind` is classical, robust or clustered.
Inference inference_at(const Optimum& optimum, const Coefficients& estimates, double objective,
                       const RowTotals& totals, StandardErrors kind);

}  // namespace ogive::inference
