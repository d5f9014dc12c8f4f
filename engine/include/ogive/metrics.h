// How well predictions match labels, whichever model made them.
#pragma once

#include <ogive/matrix_view.h>
#include <ogive/runtime_options.h>

#include <optional>
#include <vector>

namespace ogive {

struct MetricOptions {
  /// Frequencies: a weight of 2 is the row twice, and 0 drops it.
  MatrixView row_weights = {};
  /// The labels are probabilities, of the second class (one column) or of each class. A row then
  /// counts as one row of each class, weighted by its probability.
  bool fractional_labels = false;
  /// Also finds the AUC, which sorts the rows, and the confusion matrix.
  bool detailed = true;
  RuntimeOptions runtime = {};
};

struct ClassificationMetrics {
  /// A larger confusion matrix is left out: it grows as the square of the classes.
  static constexpr Index kMostConfusionClasses = 1000;

  Index rows = 0;
  /// A tie between classes goes to the first.
  double accuracy = 0;
  /// The mean negative log-likelihood. A probability of exactly 0 counts as the least positive
  /// double, so that the mean is finite.
  double nll = 0;
  /// The chance that a row of a class outranks a row outside it, where a tie counts as half. With
  /// more than two classes, the plain mean over those that occur. Unset if only one occurs.
  std::optional<double> auc = {};
  /// Row-major, classes x classes: the weight of each actual class (row) and prediction (column).
  std::vector<double> confusion = {};

  bool operator==(const ClassificationMetrics&) const = default;
};

struct RegressionMetrics {
  Index rows = 0;
  /// Plain means over the targets.
  double mse = 0;
  /// 1 - mse / variance of the target. Unset if a target is constant.
  std::optional<double> r2 = {};
  /// The same for each target, with NaN for an R-squared that is not defined.
  std::vector<double> target_mse = {};
  std::vector<double> target_r2 = {};
};

/// `log_probabilities` has one column for each class, and `labels` holds positions among them.
/// Throws `InputError` if shapes disagree, a label or weight is invalid, or no row has weight.
ClassificationMetrics classification_metrics(const MatrixView& log_probabilities,
                                             const MatrixView& labels,
                                             const MetricOptions& options = {});

/// Both matrices have one column for each target.
RegressionMetrics regression_metrics(const MatrixView& predictions, const MatrixView& targets,
                                     const MetricOptions& options = {});

}  // namespace ogive
