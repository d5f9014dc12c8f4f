// From a caller's data and options to a regression problem, and from its parameters back to
// coefficients. Made once, and shared by all the fits of a path or a cross-validation.
#pragma once

#include <ogive/fit.h>

#include "engine/models/labels.h"
#include "engine/models/penalty.h"
#include "engine/objectives/regression/objective.h"

namespace ogive {

class RegressionSetup {
 public:
  enum class Kind : std::uint8_t { logistic, linear };

  /// Checks everything but the features' values. Holds on to both sets of options.
  RegressionSetup(Kind kind, Dataset data, const FitOptions& options, const SolverOptions& solver,
                  const Prior& default_prior);

  [[nodiscard]] const Prior& prior() const { return prior_; }
  [[nodiscard]] const FitOptions& options() const { return options_; }
  [[nodiscard]] const SolverOptions& solver() const { return solver_; }
  /// Without a prior.
  [[nodiscard]] const regression::Problem& problem() const { return problem_; }

  /// On `data`, which may weigh the rows differently.
  [[nodiscard]] regression::RegressionObjective objective(Penalty penalty,
                                                          const Dataset& data) const;
  [[nodiscard]] Vector cold_start() const;
  /// A classifier's loss with no features; infinite for least squares.
  [[nodiscard]] double null_loss() const { return null_loss_; }
  [[nodiscard]] Vector parameters(const Coefficients& coefficients) const;
  [[nodiscard]] Coefficients coefficients(ConstSpan parameters) const;

 private:
  void take_classes();
  void take_targets();
  void take_columns();

  /// The row of the coefficients that holds an output.
  [[nodiscard]] Index row_of(Index output) const;
  [[nodiscard]] Index coefficient_rows() const;

  const FitOptions& options_;
  const SolverOptions& solver_;
  Prior prior_;
  regression::Problem problem_;
  /// On any rank.
  bool has_offsets_;
  /// The best intercepts where all weights are zero.
  Vector null_intercepts_;
  /// Each column's standard deviation where the prior follows it; otherwise empty.
  Vector units_;
  double null_loss_ = kInfinity;
  double least_weight_ = 0;
  double rounding_floor_ = 0;
};

}  // namespace ogive
