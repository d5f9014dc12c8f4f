// Logistic regression under Jeffreys's prior (Firth, "Bias reduction of maximum likelihood
// estimates", 1993):
//
//   minimise  loss(x) - log det H(x) / 2
//
// H is the Fisher information, over the terms that do not depend on earlier ones. With Q_i the
// covariance of row i's scores under H^-1, and p its probabilities, the second term's slope in the
// row's score m is
//
//   -weight_i p_m (Q_mm - sum_k p_k Q_kk - 2 (Q p)_m + 2 p'Q p) / 2
#pragma once

#include <memory>

#include "engine/objectives/regression/problem.h"

namespace ogive::inference {

/// `problem.l2` adds to the penalty, but not to H. Throws `OptionError` if H is too large to hold.
std::unique_ptr<Objective> firth_objective(const regression::Problem& problem);

}  // namespace ogive::inference
