// What a fitted full Gaussian gives: scores, parameters and axes.
#include <Eigen/Eigenvalues>
#include <cmath>

#include "engine/models/bayes/full_gaussian.h"
#include "kernels/gaussian_scores.h"

namespace ogive::bayes {
namespace {

// The eigenvectors, times `basis`, in falling order of their eigenvalues.
Axes eigen_axes(const Matrix& symmetric, const Matrix& basis, const Column& centre) {
  if (symmetric.rows() == 0) return {.centre = {centre.begin(), centre.end()}};
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  Matrix directions = basis * Matrix(solver.eigenvectors().rowwise().reverse());
  // The sign is free; this choice does not depend on the eigensolver.
  for (Index axis = 0; axis < directions.cols(); ++axis) {
    if (directions.col(axis).maxCoeff() < -directions.col(axis).minCoeff())
      directions.col(axis) *= -1;
  }
  const Column variances = solver.eigenvalues().reverse();
  return {
      {centre.begin(), centre.end()}, as_vector(directions), {variances.begin(), variances.end()}};
}

}  // namespace

// Integrating over the missing values removes from W (x - mean) its part in the span of their
// columns of W, and divides the density by the volume that those columns span.
void FullGaussian::add_marginal_scores(const Column& row, double* scores) const {
  std::vector<Column> basis;
  double log_volume = 0;
  const auto project = [&](Column& vector) {
    for (const Column& unit : basis) vector -= unit.dot(vector) * unit;
  };
  for (Index k = 0; k < classes(); ++k) {
    const Shape& shape = shapes_[group(k)];
    if (k == group(k)) {
      basis.clear();
      log_volume = 0;
      for (Index slot = 0; slot < width(); ++slot) {
        if (!std::isnan(row[slot]) || skipped(slot)) continue;
        Column direction = shape.whitening.col(slot);
        // Twice, so that the basis is orthogonal even where columns are nearly collinear.
        project(direction);
        project(direction);
        log_volume += std::log(direction.norm()) - kLogTwoPi / 2;
        basis.emplace_back(direction.normalized());
      }
    }
    const Column gaps =
        row.array().isNaN().select(0, row - as_column(&means_[k * width()], width()));
    Column white = shape.whitening * gaps;
    project(white);
    scores[k * kernels::kBlockStride] += shape.constant - log_volume - white.squaredNorm() / 2;
  }
}

void FullGaussian::add_scores(ScoreBlock& block) const {
  using kernels::kPanelRows;
  if (boundary_.add_scores(columns(), block)) return;
  Buffer<double> scratch(width() * kPanelRows);
  for_each_panel(columns(), block, [&](const double* panel, Index first, bool complete) {
    std::array<bool, kPanelRows> has_gap{};
    for (Index row = 0; row < kPanelRows && !complete; ++row) {
      Column values(width());
      for (Index slot = 0; slot < width(); ++slot) values[slot] = panel[slot * kPanelRows + row];
      has_gap[row] = values.hasNaN();
      if (has_gap[row]) add_marginal_scores(values, &block.at(0, first + row));
    }
    for (Index k = 0; k < classes(); ++k) {
      const Shape& shape = shapes_[group(k)];
      std::array<double, kPanelRows> scores{};
      scores.fill(shape.constant);
      kernels::add_whitened_scores(panel, width(), &means_[k * width()], shape.whitening.data(),
                                   scratch.data(), scores.data());
      for (Index row = 0; row < kPanelRows; ++row) {
        block.at(k, first + row) += has_gap[row] ? 0 : scores[row];
      }
    }
  });
}

Matrix FullGaussian::covariance(Index of_group) const {
  if (coordinates_.empty()) return mode_->covariances[of_group];
  Matrix inverse = Matrix::Identity(width(), width());
  shapes_[of_group].stretch.triangularView<Eigen::Lower>().solveInPlace(inverse);
  const Matrix lower = mode_->roots[of_group].lower * inverse;
  return lower * Matrix(lower.transpose());
}

void FullGaussian::describe(ClassParameters& parameters) const {
  parameters.means = means_;
  Matrix matrix;
  for (Index k = 0; k < classes(); ++k) {
    if (k == group(k)) {
      matrix = covariance(k);
      parameters.covariances.insert(parameters.covariances.end(), matrix.data(),
                                    matrix.data() + matrix.size());
      const double* whitening = shapes_[k].whitening.data();
      parameters.whitenings.insert(parameters.whitenings.end(), whitening,
                                   whitening + matrix.size());
    }
    for (Index slot = 0; slot < width(); ++slot) parameters.variances.push_back(matrix(slot, slot));
  }
}

double FullGaussian::free_parameters() const {
  const Index rank = mode_->roots[0].rank();
  const Index each_covariance = rank * (rank + 1) / 2;
  return static_cast<double>(classes() * rank + std::ssize(shapes_) * each_covariance);
}

Boundary FullGaussian::boundary() const {
  return options().shared ? Boundary::linear : Boundary::quadratic;
}

void FullGaussian::add_weights(LinearTerms& terms) const {
  boundary_about(average_of(means_, terms.shares)).add_weights(columns(), terms);
}

Axes FullGaussian::discriminant_axes(BetweenClasses between, ConstSpan priors) const {
  ClassMoments moments(*this, mode_->cells);
  const Matrix total = shrunk(moments.total(), state(), classes());
  moments.spread.means = means_;
  Column centre;
  Matrix spread = moments.between(priors, centre);
  if (between == BetweenClasses::total_minus_within) spread = total - covariance(0);
  Matrix whitening(mode_->roots[0].rank(), width());
  for (Index slot = 0, next = 0; slot < width(); ++slot) {
    if (!skipped(slot)) whitening.row(next++) = shapes_[0].whitening.row(slot);
  }
  const Matrix basis = whitening.transpose();
  return eigen_axes(Matrix(whitening * spread) * basis, basis, centre);
}

Axes FullGaussian::principal_axes(Index k) const {
  return eigen_axes(covariance(group(k)), Matrix::Identity(width(), width()),
                    as_column(&means_[k * width()], width()));
}

}  // namespace ogive::bayes
