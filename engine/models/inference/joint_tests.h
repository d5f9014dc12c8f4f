// Tests that a whole category has no effect.
#pragma once

#include <ogive/inference.h>

#include "engine/models/inference/covariance_root.h"
#include "engine/models/regression_setup.h"

namespace ogive::inference {

/// A fit at its optimum, and the Hessian there.
struct Optimum {
  const RegressionSetup& setup;
  const Problem& problem;
  /// With zeros for the dependent terms.
  ConstSpan parameters;
  const TriangularFactor& hessian;
  const std::vector<Dependence>& dependent;
};

/// The least objective with a run of columns held at zero and no prior on the rest but, with
/// `firth`, the whole model's Firth penalty. NaN if that fit does not converge.
double restricted_optimum(const Optimum& optimum, Index first, Index count, bool firth);

/// `root` is the covariance's for the outputs from `first_output` on. With `objective`, the optimal
/// one, the tests are of the likelihood ratio. A category that cannot be tested is passed over.
void test_categories(const Optimum& optimum, const CovarianceRoot& root, Index first_output,
                     std::optional<double> objective, Inference& inference);

}  // namespace ogive::inference
