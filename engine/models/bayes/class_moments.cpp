#include <algorithm>
#include <cmath>

#include "engine/models/bayes/covariances.h"
#include "kernels/vectors.h"

namespace ogive::bayes {
namespace {

// Below this share of a column's variance, what earlier columns leave unexplained is rounding.
constexpr double kLeastPivot = 1e-12;

// Covariances from the rows that show each pair are consistent, but need not form a covariance
// matrix. Those of the rows with the mean filled in always do, but are too small. This takes the
// first of eight steps from one to the other that keeps a tenth of the latter in every direction.
Matrix blend(const Matrix& paired, const Matrix& filled) {
  constexpr int kSteps = 8;
  constexpr double kKept = 0.1;
  const Root safe(filled);
  for (int step = 0; step < kSteps; ++step) {
    Matrix trial = paired + (filled - paired) * step / kSteps;
    if (Root(trial - kKept * filled, safe.skipped).rank() == safe.rank()) return trial;
  }
  return filled;
}

Matrix covariance_of(const PairMoments& layout, ConstSpan cell) {
  const Index width = layout.columns().size();
  Matrix paired = Matrix::Zero(width, width);
  Matrix filled = paired;
  bool has_gaps = false;
  for (Index i = 0; i < width; ++i) {
    const Index shows_i = layout.indicator(i);
    for (Index j = i; j < width; ++j) {
      const Index shows_j = layout.indicator(j);
      const double both = cell[layout.at(shows_i, shows_j)];
      const double weight_i = cell[layout.at(shows_i, shows_i)];
      const double weight_j = cell[layout.at(shows_j, shows_j)];
      has_gaps |= both != weight_i || both != weight_j;
      if (both <= 0 || weight_i <= 0 || weight_j <= 0) continue;
      const double products = cell[layout.at(i, j)];
      const double means =
          cell[layout.at(i, shows_j)] / both * (cell[layout.at(j, shows_i)] / both);
      paired(i, j) = paired(j, i) = products / both - means;
      filled(i, j) = filled(j, i) = products / std::sqrt(weight_i) / std::sqrt(weight_j);
    }
    filled(i, i) = paired(i, i) = std::max(paired(i, i), 0.0);
  }
  return has_gaps ? blend(paired, filled) : paired;
}

}  // namespace

Root::Root(const Matrix& covariance, std::vector<bool> skip)
    : lower(Matrix::Zero(covariance.rows(), covariance.rows())),
      whitening(lower),
      skipped(std::move(skip)) {
  skipped.resize(covariance.rows());
  for (Index i = 0; i < covariance.rows(); ++i) {
    double* row = &lower(i, 0);
    for (Index j = 0; j < i; ++j) {
      if (!skipped[j])
        row[j] = (covariance(i, j) - kernels::dot(row, &lower(j, 0), j)) / lower(j, j);
    }
    const double pivot = covariance(i, i) - kernels::dot(row, row, i);
    if (skipped[i] || !(pivot > kLeastPivot * std::abs(covariance(i, i)))) {
      skipped[i] = true;
      continue;
    }
    row[i] = std::sqrt(pivot);
    whitening(i, i) = 1 / row[i];
    for (Index j = 0; j < i; ++j) {
      kernels::add_scaled(-row[j] / row[i], &whitening(j, 0), &whitening(i, 0), j + 1);
    }
  }
}

Index Root::rank() const { return std::count(skipped.begin(), skipped.end(), false); }

ClassMoments::ClassMoments(const PairMoments& layout, const Cells& cells)
    : spread{.width = layout.columns().size()},
      class_weights(cells.class_weights.begin(), cells.class_weights.end()) {
  const Index width = spread.width;
  for (Index k = 0; k < std::ssize(class_weights); ++k) {
    const ConstSpan cell = cells.values.subspan(k * layout.cell_size(), layout.cell_size());
    covariances.push_back(covariance_of(layout, cell));
    for (Index slot = 0; slot < width; ++slot) {
      spread.weights.push_back(cell[layout.at(layout.indicator(slot), layout.indicator(slot))]);
      spread.means.push_back(cell[slot]);
      spread.variances.push_back(covariances[k](slot, slot));
    }
  }
  spread.complete();
  for (Index k = 0; k < std::ssize(class_weights); ++k) {
    covariances[k].diagonal() = as_column(&spread.variances[k * width], width);
  }
}

Matrix ClassMoments::between(ConstSpan shares, Column& centre) const {
  const Index classes = std::ssize(shares);
  const Column weights =
      as_column(shares.data(), classes) / as_column(shares.data(), classes).sum();
  centre = as_column(spread.centre.data(), spread.width);
  Matrix gaps = Eigen::Map<const Matrix>(spread.means.data(), classes, spread.width);
  gaps.rowwise() -= centre.transpose();
  const Column offset = gaps.transpose() * weights;
  centre += offset;
  gaps.rowwise() -= offset.transpose();
  const Matrix weighted = weights.asDiagonal() * gaps;
  return gaps.transpose() * weighted;
}

Matrix ClassMoments::total() const {
  Column centre;
  Matrix result = between(class_weights, centre);
  const double weight = as_column(class_weights.data(), std::ssize(class_weights)).sum();
  for (std::size_t k = 0; k < covariances.size(); ++k) {
    result += class_weights[k] / weight * covariances[k];
  }
  return result;
}

}  // namespace ogive::bayes
