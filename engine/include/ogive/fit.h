// Fitting logistic and linear regression.
#pragma once

#include <ogive/inference_options.h>
#include <ogive/linear_models.h>
#include <ogive/matrix_view.h>
#include <ogive/prior.h>
#include <ogive/solver_options.h>
#include <ogive/summary.h>

#include <optional>
#include <vector>

namespace ogive {

/// What is fitted. Each vector is either empty or has one entry for each column (or class).
struct FitOptions {
  /// The default is `GaussianPrior{1}` for logistic regression and `NoPrior` for linear.
  std::optional<Prior> prior = {};
  bool intercept = true;
  /// Multiplies the prior's penalty on the intercept. 0 leaves it free; 1 is LIBLINEAR's `-B 1`.
  double intercept_strength = 0;
  /// Multiplies each column's penalty. 0 leaves a column free.
  std::vector<double> strengths = {};
  /// Puts the prior on each weight times its column's standard deviation (weighted, divided by
  /// the total weight). Coefficients stay in the data's units.
  bool standardize = false;
  /// Columns that `standardize` leaves alone, such as a category's levels.
  std::vector<bool> indicator_columns = {};
  /// Limits on each column's weights. Infinity means none.
  std::vector<double> lower_bounds = {};
  std::vector<double> upper_bounds = {};

  /// Frequencies: a weight of 2 is the row twice, and 0 drops it.
  MatrixView row_weights = {};
  /// Added to the scores: one column for each row of the coefficients.
  MatrixView offsets = {};

  /// Logistic: multiplies the weights of each class's rows.
  std::vector<double> class_weights = {};
  /// Logistic: gives every class the same total weight.
  bool balance_classes = false;
  /// Logistic: `y` holds probabilities, of the second class (one column) or of each class.
  bool fractional_labels = false;
  /// Logistic: the position, among the sorted classes, of one that has no weights. With more than
  /// two classes and no prior, the default is the last.
  std::optional<Index> reference_class = {};

  /// A warm start.
  std::optional<Coefficients> start = {};

  InferenceOptions inference = {};
  /// For clustered errors: one column, in which the rows of a cluster have the same number.
  MatrixView clusters = {};
};

template <class Model>
struct Fit {
  Model model;
  Summary summary;
};

/// Minimises -sum_i weight_i log P(y_i | x_i) plus the prior's penalty. `y` holds any numeric
/// labels. Throws `InputError` or `OptionError`; a fit that does not converge says so in its
/// summary.
Fit<LogisticModel> fit_logistic(const MatrixView& x, const MatrixView& y,
                                const FitOptions& options = {}, const SolverOptions& solver = {});

/// Minimises sum_i weight_i |y_i - prediction_i|^2 / 2 plus the prior's penalty. `y` has one column
/// for each target. Where least squares has many solutions, the default solver returns the
/// shortest.
Fit<LinearModel> fit_linear(const MatrixView& x, const MatrixView& y,
                            const FitOptions& options = {}, const SolverOptions& solver = {});

}  // namespace ogive
