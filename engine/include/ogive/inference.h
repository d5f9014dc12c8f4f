// What a regression's estimates mean, and what is amiss with its columns.
//
//     auto [model, summary] = fit_logistic(x, y, {.inference = {StandardErrors::classical}});
//     TermEstimate slope = summary.inference->term(0, 0);
#pragma once

#include <ogive/fit.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace ogive {

inline constexpr double kUsualLevel = 0.95;
/// Stands for the intercept where a column is asked for.
inline constexpr Index kIntercept = -1;

/// One line of the table. All but `estimate` are NaN for a term with no error: one of a reference
/// class, or one that the data does not determine.
struct TermEstimate {
  double estimate = 0;
  double standard_error = 0;
  /// z or t, and its two-sided p-value. Both are NaN under a prior.
  double statistic = 0;
  double p_value = 0;
  double lower = 0;
  double upper = 0;
};

/// How well a classifier, or one target of a linear regression, is fitted.
struct Goodness {
  /// The deviances of a linear regression are its residual and total sums of squares.
  double deviance = 0;
  double null_deviance = 0;
  double log_likelihood = 0;
  double aic = 0;
  double bic = 0;
  /// 1 - deviance / null deviance, which for a classifier is McFadden's.
  double r_squared = 0;
  std::optional<double> adjusted_r_squared = {};
  std::optional<double> residual_sd = {};
};

enum class TestKind : std::uint8_t { likelihood_ratio, wald, f };

constexpr auto names_of(TestKind /*unused*/) {
  return std::to_array<std::string_view>({"likelihood-ratio", "wald", "f"});
}

/// Of the hypothesis that a run of columns has no effect.
struct JointTest {
  Index first = 0;
  Index count = 0;
  /// The target, in a linear regression.
  Index output = 0;
  TestKind kind = TestKind::likelihood_ratio;
  double statistic = 0;
  Index degrees_of_freedom = 0;
  double p_value = 0;
};

struct Inference {
  /// Classical, robust or clustered; or none, and then only `withheld` is set.
  StandardErrors kind = StandardErrors::none;
  /// Why there are no errors, and what would give some.
  std::string withheld = {};
  /// Under a prior, errors are posterior standard deviations and intervals are credible intervals.
  bool posterior = false;

  /// The total of the row weights.
  double observations = 0;
  /// The parameters that the data determines, for one target. A prior makes them fewer.
  double parameters = 0;
  /// Of Student's t. Infinity stands for the normal distribution.
  double degrees_of_freedom = std::numeric_limits<double>::infinity();
  Index clusters = 0;

  /// Both in the shape of the model's coefficients.
  Coefficients estimates = {};
  Coefficients standard_errors = {};
  /// One for a classifier, and otherwise one for each target.
  std::vector<Goodness> goodness = {};
  /// One for each category and target. None under a prior.
  std::vector<JointTest> tests = {};

  /// A matrix F of `rank` columns, row-major, with F F' the covariance. Its rows go output by
  /// output: the score at `centre`, then each weight. Each target of a linear regression stands
  /// alone. Empty where it is large and errors were not asked for by name.
  std::vector<double> covariance_root = {};
  Index rank = 0;
  std::vector<double> centre = {};

  [[nodiscard]] bool has_errors() const { return kind != StandardErrors::none; }
  /// Throws `OptionError` without errors, or for a place or a level out of range.
  [[nodiscard]] TermEstimate term(Index output, Index column, double level = kUsualLevel) const;
  /// Row-major, in the data's units, output by output with each intercept first. Throws
  /// `OptionError` without `covariance_root`.
  [[nodiscard]] std::vector<double> covariance() const;
};

/// A column that is a linear combination of earlier ones, and perhaps of the intercept.
struct Collinearity {
  Index column = 0;
  std::vector<Index> partners = {};
};

/// Columns are positions in the features, from 0.
struct Diagnosis {
  std::vector<Index> constant = {};
  std::vector<Collinearity> collinear = {};
  /// Each predicts the label perfectly. A category is given by its first column.
  std::vector<Index> leaks = {};

  /// With `Stop::no_finite_optimum`: the columns that separate the classes, each by itself or, if
  /// `together`, in combination.
  std::vector<Index> separating = {};
  bool together = false;
  /// Whether every row is predicted perfectly, and not just some (quasi-complete separation).
  bool complete = false;
};

/// For a model that was fitted without: sets `summary.inference` and `summary.diagnosis` as
/// `options.inference` asks. The rest must be as it was in the fit. The weights do not change, and
/// errors are withheld if they are not the optimum for these rows.
void infer(Fit<LogisticModel>& fit, const MatrixView& x, const MatrixView& y,
           const FitOptions& options, const RuntimeOptions& runtime = {});
void infer(Fit<LinearModel>& fit, const MatrixView& x, const MatrixView& y,
           const FitOptions& options, const RuntimeOptions& runtime = {});

enum class Interval : std::uint8_t {
  /// For a class's probability, or a target's mean.
  confidence,
  /// For a target's value in a new row. Linear regression only.
  prediction,
};

constexpr auto names_of(Interval /*unused*/) {
  return std::to_array<std::string_view>({"confidence", "prediction"});
}

struct IntervalOptions {
  Interval kind = Interval::confidence;
  double level = kUsualLevel;
};

/// Writes the limits, with a column for each class or target. Throws `OptionError` without
/// `covariance_root`.
void write_intervals(const Inference& inference, const MatrixView& x, OutputView lower,
                     OutputView upper, const IntervalOptions& interval = {},
                     const PredictOptions& options = {});

}  // namespace ogive
