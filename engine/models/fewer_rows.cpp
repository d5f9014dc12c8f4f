#include "engine/models/fewer_rows.h"

#include <algorithm>
#include <cmath>

#include "engine/objectives/triangular_factor.h"

namespace ogive {
namespace {

constexpr Index kMostColumns = 2000;
constexpr double kLeastPivot = 1e-8;

}  // namespace

std::optional<FewerRows> stand_in_rows(const RegressionSetup& setup, const Dataset& data) {
  const kernels::Terms terms = setup.problem().terms;
  const Index columns = terms.columns;
  const Index rows = 2 * (columns + 1);
  if (setup.problem().likelihood.loss != regression::Loss::squared || !setup.problem().intercept ||
      columns == 0 || columns > kMostColumns || 4 * rows * columns > data.shape().entries) {
    return std::nullopt;
  }
  const regression::RegressionObjective objective = setup.objective({}, data);
  const Point start = objective.evaluate(setup.cold_start(), Detail::none);
  std::vector<Index> first_output;
  for (Index column = 0; column <= columns; ++column) first_output.push_back(terms.at(0, column));
  const Vector gram = objective.hessian_among(start, first_output);

  // With the intercept first, the factor's first row holds the means and the others the covariance.
  const Index size = columns + 1;

  const auto column_at = [&](Index position) { return (position + columns) % size; };
  const auto entry = [&](Index a, Index b) { return gram[column_at(a) * size + column_at(b)]; };
  const auto factor = TriangularFactor::cholesky(size, entry, data.executor());
  if (!std::isfinite(start.value) || factor.indefinite() || factor.least_pivot() < kLeastPivot)
    return std::nullopt;

  // Each target's least-squares fit, which the stand-ins lie on; the last pair carries the
  // residuals.
  std::vector<Vector> fits(terms.outputs, Vector(size));
  double residual_squares = 2 * start.value;
  for (Index k = 0; k < terms.outputs; ++k) {
    for (Index at = 0; at < size; ++at) fits[k][at] = -start.gradient[terms.at(k, column_at(at))];
    if (!factor.solve(fits[k], 1e-12 * std::sqrt(start.value))) return std::nullopt;
    residual_squares -= factor.energy(fits[k]);
    for (Index at = 0; at < size; ++at) fits[k][at] += start.x[terms.at(k, column_at(at))];
  }
  const double weight = gram.back();
  const double stretch = std::sqrt(static_cast<double>(size) / weight);
  const double* const centre = setup.problem().centres();
  FewerRows fewer{
      {rows, columns}, {rows, terms.outputs}, Vector(rows, weight / static_cast<double>(rows))};
  for (Index row = 0; row < rows; ++row) {
    const Index line = row / 2 + 1;
    const double side = row % 2 == 0 ? stretch : -stretch;
    for (const Vector& fit : fits) fewer.targets.values.push_back(fit[0]);
    double* const targets = &fewer.targets.values[row * terms.outputs];
    if (line == size) targets[0] += side * std::sqrt(std::max(residual_squares, 0.0));
    if (terms.by_column) fewer.features.starts.push_back(row * columns);
    for (Index term = 1; term < size; ++term) {
      const double value = factor.root(0, term) / factor.root(0, 0) +
                           (line <= term ? side * factor.root(line, term) : 0);
      fewer.features.values.push_back(centre != nullptr ? value + centre[term - 1] : value);
      if (terms.by_column) fewer.features.indices.push_back(static_cast<std::int32_t>(term - 1));
      for (Index k = 0; k < terms.outputs; ++k) targets[k] += value * fits[k][term];
    }
  }
  if (terms.by_column) fewer.features.starts.push_back(rows * columns);
  return fewer;
}

}  // namespace ogive
