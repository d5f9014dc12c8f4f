// The gradient of a marginal log-density is that of the full one, averaged over what is missing.
// With precision P, the missing values M given the others O are Gaussian, with the covariance
// C = P_MM^-1 and the deviations -C P_MO d_O.
#include <cmath>

#include "engine/models/bayes/full_gaussian.h"

namespace ogive::bayes {
namespace {

// Fills in the deviations that are NaN, and adds their covariance times `weight` to `products`.
void expect_missing(const Matrix& precision, double weight, Column& gaps, Matrix& products) {
  std::vector<Index> missing;
  for (Index slot = 0; slot < gaps.size(); ++slot) {
    if (!std::isnan(gaps[slot])) continue;
    gaps[slot] = 0;
    missing.push_back(slot);
  }
  const Root root(precision(missing, missing));
  const Matrix covariance = Matrix(root.whitening.transpose()) * root.whitening;
  const Column pull = Column(precision * gaps)(missing);
  gaps(missing) = -Column(covariance * pull);
  products(missing, missing) += weight * covariance;
}

}  // namespace

void FullGaussian::gather_expected(const Batch& batch, Span cells) const {
  if (!pairwise()) return gather(batch, cells);
  Vector complete(batch.rows.count);
  Vector totals(classes());
  std::vector<std::vector<Index>> with_gaps(classes());
  columns().for_each_row(batch.features, batch.rows, [&](Index position, const double* values) {
    if (batch.weight(position) == 0) return;
    if (as_column(values, width()).hasNaN())
      return with_gaps[batch.classes[position]].push_back(position);
    totals[batch.classes[position]] += complete[position] = batch.weight(position);
  });
  gather({batch, batch.classes, complete.data(), totals}, cells);

  for (Index k = 0; k < classes(); ++k) {
    if (with_gaps[k].empty()) continue;
    const Matrix& whitening = shapes_[group(k)].whitening;
    const Matrix precision = Matrix(whitening.transpose()) * whitening;
    Matrix products = Matrix::Zero(width(), width());
    Column sums = Column::Zero(width());
    Column gaps(width());
    double total = 0;
    for (const Index position : with_gaps[k]) {
      const double weight = batch.weight(position);
      columns().pack(batch.features, batch.rows.part(position, 1), gaps.data(), width(), 1);
      gaps -= as_column(&means_[k * width()], width());
      expect_missing(precision, weight, gaps, products);
      products.noalias() += weight * gaps * gaps.transpose();
      sums += weight * gaps;
      total += weight;
    }
    Vector part(cell_size());
    for (Index i = 0; i < width(); ++i) {
      part[i] = means_[k * width() + i];
      for (Index j = 0; j < width(); ++j) {
        part[at(i, j)] = products(i, j);
        part[at(i, indicator(j))] = part[at(indicator(j), i)] = sums[i];
        part[at(indicator(i), indicator(j))] = total;
      }
    }
    merge(cells.subspan(k * cell_size(), cell_size()), part);
  }
}

}  // namespace ogive::bayes
