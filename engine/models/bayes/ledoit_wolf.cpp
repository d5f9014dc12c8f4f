// Ledoit and Wolf, "A well-conditioned estimator for large-dimensional covariance matrices", 2004.
// For n standardised rows z with correlation matrix R, whose diagonal has the mean m:
//
//   shrinkage = min(1, (mean of |z|^4 - |R|^2) / (n |R - m I|^2))
#include <algorithm>

#include "engine/models/bayes/covariances.h"
#include "engine/models/bayes/training.h"

namespace ogive::bayes {

Vector ledoit_wolf_shrinkages(const BayesState& state, const Dataset& data) {
  const Product product(state);
  const Index classes = product.classes();
  const auto* factor = static_cast<const PairMoments*>(product.find(Distribution::gaussian));
  if (factor == nullptr) return Vector(classes + 1);
  const ConstSpan statistics = state.statistics;
  ClassMoments moments(*factor, product.cells_of(*factor, statistics));
  const Index width = moments.spread.width;

  // All rows together are one more class.
  moments.covariances.push_back(moments.total());
  Vector& means = moments.spread.means;
  means.insert(means.end(), moments.spread.centre.begin(), moments.spread.centre.end());
  std::vector<Column> scales;
  for (const Matrix& covariance : moments.covariances) {
    const auto variances = covariance.diagonal().array();
    scales.emplace_back((variances > 0).select(variances.sqrt().inverse(), 0));
  }

  const auto add_batch = [&](const Batch& batch, Span sums) {
    factor->columns().for_each_row(
        batch.features, batch.rows, [&](Index position, const double* row) {
          if (batch.weight(position) == 0) return;
          for (const Index k : {Index{batch.classes[position]}, classes}) {
            const auto z = (as_column(row, width) - as_column(&means[k * width], width)).array() *
                           scales[k].array();
            const double length =
                state.layout.pairwise ? z.isNaN().select(0, z).square().sum() : z.square().sum();
            sums[2 * k] += batch.weight(position);
            sums[2 * k + 1] += batch.weight(position) * length * length;
          }
        });
  };
  const Vector sums = data.reduce(
      {2 * (classes + 1), 5 + static_cast<double>(width), [&](const Shard& shard, Span part) {
         for_each_batch(shard, state.options.classes, Rows::all,
                        [&](const Batch& batch) { add_batch(batch, part); });
       }});

  Vector shrinkages;
  for (Index k = 0; k <= classes; ++k) {
    Matrix correlations = scales[k].asDiagonal() * moments.covariances[k] * scales[k].asDiagonal();
    const double weight = sums[2 * k];
    const double noise = (sums[2 * k + 1] / weight - correlations.squaredNorm()) / weight;
    correlations.diagonal().array() -= correlations.diagonal().mean();
    const double distance = correlations.squaredNorm();
    shrinkages.push_back(noise > 0 && distance > 0 ? std::min(noise / distance, 1.0) : 0);
  }
  return shrinkages;
}

}  // namespace ogive::bayes
