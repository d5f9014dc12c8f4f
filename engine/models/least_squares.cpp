#include "engine/models/least_squares.h"

#include <cmath>

#include "engine/data/row_values.h"
#include "kernels/vectors.h"

namespace ogive {
namespace {

// Extended precision costs about twenty passes, which a small problem does not notice.
constexpr double kSmallPassNanoseconds = 5e3;
// A step that leaves more than this share of the gap has lost six digits of the weights.
constexpr double kIllConditioned = 1e-20;
constexpr int kRounds = 2;

Vector extended_gradient(const regression::Problem& problem, const Coefficients& coefficients) {
  const kernels::Terms terms = problem.terms;
  const auto kernel = [&](const Shard& shard, Span partial) {
    std::vector<long double> sums(terms.size());
    for (Index position = 0; position < shard.rows.count; ++position) {
      const Index row = shard.rows[position];
      for (Index k = 0; k < terms.outputs; ++k) {
        long double residual = coefficients.intercepts[k];
        kernels::for_each_entry(
            shard.features, {row, 1}, [&](Index, Index column, long double value) {
              residual += value * coefficients.weights[k * terms.columns + column];
            });
        residual -= kernels::element(shard.targets, row, k);
        if (!shard.offsets.absent()) residual += kernels::element(shard.offsets, row, k);
        residual *= row_weight(shard, row);
        kernels::for_each_entry(
            shard.features, {row, 1}, [&](Index, Index column, long double value) {
              sums[terms.at(k, column)] +=
                  residual * (problem.centre.empty() ? value : value - problem.centre[column]);
            });
        sums[terms.at(k, terms.columns)] += residual;
      }
    }
    for (Index at = 0; at < terms.size(); ++at) partial[at] += static_cast<double>(sums[at]);
  };
  const double cost =
      5 * problem.data.shape().entries_per_row() * static_cast<double>(terms.outputs);
  return problem.data.reduce({terms.size(), cost, kernel});
}

}  // namespace

// Gram and Schmidt on the null directions, with lengths that leave the intercepts out.
void shorten(const regression::Problem& problem, const Curvature& hessian, Span parameters) {
  const Index size = problem.terms.size();
  const Index weights = size - problem.terms.outputs;
  std::vector<Vector> basis = hessian.null_directions();
  const auto remove = [&](std::size_t count, double* vector) {
    for (std::size_t at = 0; at < count; ++at) {
      kernels::add_scaled(-kernels::dot(basis[at].data(), vector, weights), basis[at].data(),
                          vector, size);
    }
  };
  for (std::size_t at = 0; at < basis.size(); ++at) {
    remove(at, basis[at].data());
    const double length = std::sqrt(kernels::dot(basis[at].data(), basis[at].data(), weights));
    for (double& entry : basis[at]) entry = length > 0 ? entry / length : 0;
  }
  remove(basis.size(), parameters.data());
}

void refine(const regression::RegressionObjective& objective, const Curvature& hessian,
            Coefficients& coefficients) {
  if (objective.cost(Detail::none) > kSmallPassNanoseconds &&
      hessian.trust.contraction < kIllConditioned)
    return;
  const regression::Problem& problem = objective.problem();
  const kernels::Terms terms = problem.terms;
  for (int round = 0; round < kRounds; ++round) {
    const Vector step = hessian.solve(extended_gradient(problem, coefficients));
    for (Index k = 0; k < terms.outputs; ++k) {
      double shift = step[terms.at(k, terms.columns)];
      for (Index column = 0; column < terms.columns; ++column) {
        coefficients.weights[k * terms.columns + column] -= step[terms.at(k, column)];
        if (!problem.centre.empty()) shift -= step[terms.at(k, column)] * problem.centre[column];
      }
      coefficients.intercepts[k] -= shift;
    }
  }
}

}  // namespace ogive
