// A Gaussian vector: log p = sum_i log W_ii - |W (x - mean)|^2 / 2 + constant, with W lower
// triangular. With u = W (x - mean) at the closed form, the coordinates are b and a lower
// triangular A, whose diagonal is the exponential of its coordinates: W (x - mean) = A u - b.
#pragma once

#include "engine/models/bayes/covariances.h"

namespace ogive::bayes {

class FullGaussian final : public Cloned<FullGaussian, PairMoments> {
 public:
  using Cloned::Cloned;

  void close(const Cells& cells, std::vector<BayesNote>& notes) override;
  void add_scores(ScoreBlock& block) const override;
  void describe(ClassParameters& parameters) const override;
  [[nodiscard]] double free_parameters() const override;
  [[nodiscard]] Boundary boundary() const override;
  void add_weights(LinearTerms& terms) const override;

  /// Each class's b, and then the rows of each covariance's A.
  [[nodiscard]] Vector curvatures() const override;
  void displace(ConstSpan coordinates) override;
  void gather_expected(const Batch& batch, Span cells) const override;
  double log_likelihood(const Cells& cells, double sign, Span gradient) const override;

  [[nodiscard]] Axes discriminant_axes(BetweenClasses between, ConstSpan priors) const;
  [[nodiscard]] Axes principal_axes(Index k) const;

 private:
  struct Mode {
    Cells cells;
    Spread spread;
    std::vector<Matrix> covariances;
    std::vector<Root> roots;
  };
  struct Shape {
    Matrix stretch;    ///< A; empty at the closed form.
    Matrix whitening;  ///< With the rows of zeros that the kernel needs.
    double constant = 0;
  };

  [[nodiscard]] Index group(Index k) const { return options().shared ? 0 : k; }
  [[nodiscard]] Index first_coordinate(Index of_group) const {
    return classes() * width() + of_group * width() * (width() + 1) / 2;
  }
  [[nodiscard]] bool skipped(Index slot) const { return mode_->roots[0].skipped[slot]; }
  [[nodiscard]] Matrix covariance(Index of_group) const;
  [[nodiscard]] SharedBoundary boundary_about(Vector centre) const;
  void add_marginal_scores(const Column& row, double* scores) const;

  std::shared_ptr<const Mode> mode_;
  Vector coordinates_;
  std::vector<Shape> shapes_;
  Vector means_;
  SharedBoundary boundary_;
};

}  // namespace ogive::bayes
