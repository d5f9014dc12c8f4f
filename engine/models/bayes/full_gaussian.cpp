#include "engine/models/bayes/full_gaussian.h"

#include <cmath>

#include "kernels/gaussian_scores.h"

namespace ogive::bayes {

void FullGaussian::close(const Cells& cells, std::vector<BayesNote>& notes) {
  const ClassMoments moments(*this, cells);
  Mode mode{.cells = cells, .spread = moments.spread, .covariances = {}, .roots = {}};
  std::vector<BayesNote> own;
  mode.roots = regular_covariances(moments, state(), mode.covariances, own);
  for (BayesNote& note : own) {
    for (Index& slot : note.columns) slot = columns()[slot];
    notes.push_back(std::move(note));
  }
  const Span smoothed = start_posterior(cells);
  std::ranges::fill(smoothed, 0);
  for (Index k = 0; k < classes(); ++k) {
    const Span cell = smoothed.subspan(k * cell_size());
    for (Index i = 0; i < width(); ++i) {
      cell[i] = mode.spread.means[k * width() + i];
      for (Index j = 0; j < width(); ++j) {
        cell[at(i, j)] = cells.class_weights[k] * mode.covariances[group(k)](i, j);
        cell[at(indicator(i), indicator(j))] = cells.class_weights[k];
      }
    }
  }
  mode_ = std::make_shared<const Mode>(std::move(mode));
  displace({});
}

void FullGaussian::displace(ConstSpan coordinates) {
  coordinates_.assign(coordinates.begin(), coordinates.end());
  shapes_.assign(mode_->roots.size(), {});
  for (Index g = 0; g < std::ssize(shapes_); ++g) {
    Shape& shape = shapes_[g];
    shape.whitening.setZero(kernels::round_up(width(), kernels::kWhiteningRows), width());
    if (coordinates.empty()) {
      shape.whitening.topRows(width()) = mode_->roots[g].whitening;
    } else {
      shape.stretch.setZero(width(), width());
      for (Index i = 0, next = first_coordinate(g); i < width(); ++i) {
        for (Index j = 0; j < i; ++j) shape.stretch(i, j) = coordinates[next++];
        shape.stretch(i, i) = std::exp(coordinates[next++]);
      }
      shape.whitening.topRows(width()) = Matrix(shape.stretch * mode_->roots[g].whitening);
    }
    for (Index i = 0; i < width(); ++i) {
      if (!skipped(i)) shape.constant += std::log(shape.whitening(i, i)) - kLogTwoPi / 2;
    }
  }
  means_ = mode_->spread.means;
  for (Index k = 0; k < classes() && !coordinates.empty(); ++k) {
    const Column shift = shapes_[group(k)].stretch.triangularView<Eigen::Lower>().solve(
        Column(as_column(&coordinates[k * width()], width())));
    Eigen::Map<Column>(&means_[k * width()], width()) += mode_->roots[group(k)].lower * shift;
  }
  if (options().shared) boundary_ = boundary_about(mode_->spread.centre);
}

SharedBoundary FullGaussian::boundary_about(Vector centre) const {
  return SharedBoundary::of(means_, std::move(centre), [&](Span gaps) {
    const Column white = shapes_[0].whitening * Column(as_column(gaps.data(), width()));
    Eigen::Map<Column>(gaps.data(), width()) = shapes_[0].whitening.transpose() * white;
  });
}

Vector FullGaussian::curvatures() const {
  Vector result(first_coordinate(std::ssize(shapes_)));
  for (Index k = 0; k < classes(); ++k) {
    for (Index i = 0, next = first_coordinate(group(k)); i < width(); ++i) {
      const double weight = skipped(i) ? 0 : posterior().class_weights[k];
      result[k * width() + i] = weight;
      for (Index j = 0; j <= i; ++j) result[next++] += skipped(j) ? 0 : (j == i ? 2 : 1) * weight;
    }
  }
  return result;
}

double FullGaussian::log_likelihood(const Cells& cells, double sign, Span gradient) const {
  double value = 0;
  for (Index k = 0; k < classes(); ++k) {
    const double weight = cells.class_weights[k];
    if (weight == 0) continue;
    Vector cell(&cells.values[k * cell_size()], &cells.values[k * cell_size()] + cell_size());
    recentre(cell, ConstSpan(mode_->spread.means).subspan(k * width(), width()));
    Matrix products(width(), width());
    Column sums(width());
    for (Index i = 0; i < width(); ++i) {
      products.row(i) = as_column(&cell[at(i, 0)], width());
      sums[i] = cell[at(i, indicator(i))];
    }
    // From here on, these are the sums of u u' and of u.
    const Matrix& whitening = mode_->roots[group(k)].whitening;
    products = Matrix(whitening * products) * Matrix(whitening.transpose());
    sums = whitening * sums;

    if (coordinates_.empty()) {
      value += weight * shapes_[group(k)].constant - products.trace() / 2;
      continue;
    }
    const Matrix& stretch = shapes_[group(k)].stretch;
    const Column shift = as_column(&coordinates_[k * width()], width());
    const Column stretched = stretch * sums;
    const Matrix pull = stretch * products;
    value += weight * (shapes_[group(k)].constant - shift.squaredNorm() / 2) +
             shift.dot(stretched) - pull.cwiseProduct(stretch).sum() / 2;
    if (gradient.empty()) continue;
    for (Index i = 0, next = first_coordinate(group(k)); i < width(); ++i) {
      gradient[k * width() + i] += sign * (stretched[i] - weight * shift[i]);
      for (Index j = 0; j <= i; ++j) {
        const double slope = shift[i] * sums[j] - pull(i, j);
        gradient[next++] += sign * (j < i ? slope : weight + slope * stretch(i, i));
      }
    }
  }
  return value;
}

FactorPointer full_gaussian_factor(const BayesState& state, std::vector<Index> columns) {
  return std::make_unique<FullGaussian>(state, Distribution::gaussian, std::move(columns));
}

}  // namespace ogive::bayes
