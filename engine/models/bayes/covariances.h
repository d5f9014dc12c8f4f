// From the moments of pairs to covariance matrices that can be inverted.
#pragma once

#include <Eigen/Core>

#include "engine/models/bayes/gaussian_common.h"
#include "engine/models/bayes/pair_moments.h"

namespace ogive::bayes {

using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Column = Eigen::VectorXd;

inline Eigen::Map<const Column> as_column(const double* values, Index count) {
  return {values, count};
}
inline Vector as_vector(const Matrix& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

/// covariance = lower lower', and `whitening` is the inverse of `lower`. A column that is a linear
/// function of earlier ones, or is in `skip`, is `skipped`: `whitening` neither reads nor makes it.
struct Root {
  Matrix lower;
  Matrix whitening;
  std::vector<bool> skipped;

  explicit Root(const Matrix& covariance, std::vector<bool> skip = {});
  [[nodiscard]] Index rank() const;
};

/// The maximum likelihood moments of each class.
struct ClassMoments {
  Spread spread;
  std::vector<Matrix> covariances;
  Vector class_weights;

  ClassMoments(const PairMoments& layout, const Cells& cells);
  /// Of the class means, about their average under `shares`, which `centre` receives.
  [[nodiscard]] Matrix between(ConstSpan shares, Column& centre) const;
  /// Of all rows.
  [[nodiscard]] Matrix total() const;
};

/// Shrunk as the options say. `which` is a class, or the number of classes for all rows.
Matrix shrunk(Matrix covariance, const BayesState& state, Index which);

/// One for each class, or one for all: shrunk, pooled, under the prior, and then made regular.
/// Every root skips the same columns. The notes list slots.
std::vector<Root> regular_covariances(const ClassMoments& moments, const BayesState& state,
                                      std::vector<Matrix>& covariances,
                                      std::vector<BayesNote>& notes);

}  // namespace ogive::bayes
