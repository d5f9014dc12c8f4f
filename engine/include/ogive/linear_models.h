// Fitted models whose scores are linear in the features. Const calls are safe from many threads.
#pragma once

#include <ogive/matrix_view.h>
#include <ogive/runtime_options.h>

#include <span>
#include <vector>

// Only inline templates name Eigen's types, so none crosses into the compiled library, whatever
// flags the host program has.
namespace Eigen {  // NOLINT(readability-identifier-naming)
template <class, int, int, int, int, int>
class Matrix;
}

namespace ogive {

using EigenMatrix = Eigen::Matrix<double, -1, -1, 0, -1, -1>;  ///< Eigen::MatrixXd

/// Where predictions go: element (row, k) is `values[row * row_stride + k * column_stride]`.
struct OutputView {
  double* values = nullptr;
  Index row_stride = 1;
  Index column_stride = 1;
};

/// Makes a matrix of the caller's type and has `fill` write to it.
template <class Matrix, class Fill>
Matrix filled_matrix(Index rows, Index columns, const Fill& fill) {
  Matrix result(rows, columns);
  fill(OutputView{result.data(), result.rowStride(), result.colStride()});
  return result;
}

struct PredictOptions {
  /// Added to the scores: one column for each row of the coefficients.
  MatrixView offsets = {};
  RuntimeOptions runtime = {};
};

/// score[k] = intercepts[k] + weights[k] . x, in the data's units.
struct Coefficients {
  /// Row-major: `outputs()` rows of `columns()`.
  std::vector<double> weights = {};
  std::vector<double> intercepts = {};

  [[nodiscard]] Index outputs() const { return static_cast<Index>(intercepts.size()); }
  [[nodiscard]] Index columns() const {
    return intercepts.empty() ? 0 : static_cast<Index>(weights.size()) / outputs();
  }
  bool operator==(const Coefficients&) const = default;
};

/// Linear regression, with one output for each target.
class LinearModel {
 public:
  /// Throws `InputError` if the shapes disagree or a number is not finite.
  explicit LinearModel(Coefficients coefficients);

  [[nodiscard]] const Coefficients& coefficients() const { return coefficients_; }

  void predict(const MatrixView& x, OutputView out, const PredictOptions& options = {}) const;

  template <class Matrix = EigenMatrix>
  [[nodiscard]] Matrix predictions(const MatrixView& x, const PredictOptions& options = {}) const {
    return filled_matrix<Matrix>(x.rows, coefficients_.outputs(),
                                 [&](OutputView out) { predict(x, out, options); });
  }

 private:
  Coefficients coefficients_;
};

/// Logistic regression. With two classes it has one output, which scores the second; with more,
/// one for each class, and a reference class has zeros.
class LogisticModel {
 public:
  /// `classes` holds the labels in rising order, and defaults to 0, 1, ...
  /// Throws `InputError` if the shapes disagree or a number is not finite.
  explicit LogisticModel(Coefficients coefficients, std::vector<double> classes = {});

  [[nodiscard]] const Coefficients& coefficients() const { return coefficients_; }
  [[nodiscard]] const std::vector<double>& classes() const { return classes_; }
  [[nodiscard]] Index class_count() const { return static_cast<Index>(classes_.size()); }

  /// One column for each output.
  void write_scores(const MatrixView& x, OutputView out, const PredictOptions& options = {}) const;
  /// One column for each class.
  void write_probabilities(const MatrixView& x, OutputView out,
                           const PredictOptions& options = {}) const;
  /// One column for each class; finite at any score.
  void write_log_probabilities(const MatrixView& x, OutputView out,
                               const PredictOptions& options = {}) const;
  /// Each row's most likely class, as a position in `classes()`. A tie goes to the first.
  void write_class_positions(const MatrixView& x, std::span<Index> out,
                             const PredictOptions& options = {}) const;

  /// Each row's most likely label.
  [[nodiscard]] std::vector<double> predict(const MatrixView& x,
                                            const PredictOptions& options = {}) const;

  template <class Matrix = EigenMatrix>
  [[nodiscard]] Matrix scores(const MatrixView& x, const PredictOptions& options = {}) const {
    return filled_matrix<Matrix>(x.rows, coefficients_.outputs(),
                                 [&](OutputView out) { write_scores(x, out, options); });
  }

  template <class Matrix = EigenMatrix>
  [[nodiscard]] Matrix probabilities(const MatrixView& x,
                                     const PredictOptions& options = {}) const {
    return filled_matrix<Matrix>(x.rows, class_count(),
                                 [&](OutputView out) { write_probabilities(x, out, options); });
  }

 private:
  Coefficients coefficients_;
  std::vector<double> classes_;
};

}  // namespace ogive
