// Fits along a range of prior strengths, and cross-validation to choose among them.
#pragma once

#include <ogive/fit.h>

#include <optional>
#include <vector>

namespace ogive {

/// The family of the prior comes from `FitOptions::prior` (Gaussian if that is unset).
struct PathOptions {
  /// The values of C to fit, in any order. By default they are spaced evenly in the logarithm,
  /// upwards from where the prior holds every weight at or near zero.
  std::vector<double> c_values = {};
  /// How many values the default has.
  Index count = 30;
  /// The default's largest C over its smallest; unset, it follows the prior and the data's shape.
  std::optional<double> span = {};
};

template <class Model>
struct Path {
  std::vector<double> c_values;
  std::vector<Fit<Model>> fits;
};

struct FoldOptions {
  Index folds = 5;
  /// Each row's fold, from 0. By default folds are drawn from `SolverOptions::seed`, and
  /// stratified by class.
  MatrixView assignment = {};
};

template <class Model>
struct CrossValidation {
  std::vector<double> c_values;
  /// For each C, the held-out mean negative log-likelihood (logistic) or mean squared error
  /// (linear), and its standard error over the folds.
  std::vector<double> losses;
  std::vector<double> standard_errors;
  /// Logistic: for each C, the held-out accuracy.
  std::vector<double> accuracies;
  /// For each C, whether every fold converged. Only such a C is chosen, if there is one.
  std::vector<bool> converged;
  /// The position of the lowest loss, and the fit to all rows with that C.
  Index best = 0;
  Fit<Model> fit;
};

Path<LogisticModel> logistic_path(const MatrixView& x, const MatrixView& y,
                                  const FitOptions& options = {}, const PathOptions& path = {},
                                  const SolverOptions& solver = {});
Path<LinearModel> linear_path(const MatrixView& x, const MatrixView& y,
                              const FitOptions& options = {}, const PathOptions& path = {},
                              const SolverOptions& solver = {});

/// Folds share the data: none is copied.
CrossValidation<LogisticModel> cross_validate_logistic(const MatrixView& x, const MatrixView& y,
                                                       const FitOptions& options = {},
                                                       const PathOptions& path = {},
                                                       const FoldOptions& folds = {},
                                                       const SolverOptions& solver = {});
CrossValidation<LinearModel> cross_validate_linear(const MatrixView& x, const MatrixView& y,
                                                   const FitOptions& options = {},
                                                   const PathOptions& path = {},
                                                   const FoldOptions& folds = {},
                                                   const SolverOptions& solver = {});

}  // namespace ogive
