// One fit of a regression that has been set up.
#pragma once

#include <type_traits>

#include "engine/models/regression_setup.h"
#include "engine/objectives/triangular_factor.h"
#include "engine/solvers/minimize.h"

namespace ogive {

struct RegressionFit {
  /// In the solvers' form, from which a next fit can start.
  Vector parameters;
  Coefficients coefficients;
  Summary summary;
  /// The factor of a least-squares Hessian, kept where the solver made it and errors are wanted.
  std::optional<TriangularFactor> hessian = {};
  /// Whether the solver was told not to go on to full precision.
  bool unpolished = false;
};

/// Starts from `warm` if that is given. Throws `InputError` for a feature that cannot be used.
RegressionFit fit_regression(const RegressionSetup& setup, Penalty penalty, const Dataset& data,
                             const Vector* warm = nullptr, Recall* recall = nullptr,
                             bool polish = true);

template <class Model>
constexpr RegressionSetup::Kind kind_of() {
  return std::is_same_v<Model, LogisticModel> ? RegressionSetup::Kind::logistic
                                              : RegressionSetup::Kind::linear;
}

template <class Model>
Fit<Model> public_fit(const RegressionSetup& setup, RegressionFit fit) {
  if constexpr (std::is_same_v<Model, LogisticModel>) {
    return {Model(std::move(fit.coefficients), setup.problem().likelihood.classes),
            std::move(fit.summary)};
  } else {
    return {Model(std::move(fit.coefficients)), std::move(fit.summary)};
  }
}

}  // namespace ogive
