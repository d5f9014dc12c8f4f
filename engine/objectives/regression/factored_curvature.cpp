#include "engine/objectives/regression/factored_curvature.h"

#include <algorithm>
#include <cmath>

namespace ogive::regression {

FactoredCurvature::FactoredCurvature(const Problem& problem, std::vector<TriangularFactor> factors,
                                     bool blocks, double value)
    : problem_(problem),
      factors_(std::move(factors)),
      blocks_(blocks ? problem.terms.outputs : 1),
      noise_(1e-13 * std::sqrt(value)) {
  for (Index block = 0; block < blocks_; ++block) {
    trust.nullity += std::ssize(factor(block).dependent());
  }
  if (!problem.intercept) trust.nullity -= problem.terms.outputs;
}

Vector FactoredCurvature::in_factor_order(ConstSpan parameters) const {
  const kernels::Terms terms = problem_.terms;
  const FactorOrder order{terms.columns};
  Vector given(parameters.begin(), parameters.end());
  if (problem_.sums_to_zero) centre_outputs(terms, given, problem_.data.executor());
  Vector ordered(terms.size());
  for (Index k = 0; k < terms.outputs; ++k) {
    for (Index column = 0; column <= terms.columns; ++column) {
      ordered[order.position(k, column)] = given[terms.at(k, column)];
    }
  }
  return ordered;
}

Vector FactoredCurvature::in_parameter_order(ConstSpan ordered) const {
  const kernels::Terms terms = problem_.terms;
  const FactorOrder order{terms.columns};
  Vector parameters(terms.size());
  for (Index k = 0; k < terms.outputs; ++k) {
    for (Index column = 0; column <= terms.columns; ++column) {
      parameters[terms.at(k, column)] = ordered[order.position(k, column)];
    }
  }
  if (problem_.sums_to_zero) centre_outputs(terms, parameters, problem_.data.executor());
  return parameters;
}

double FactoredCurvature::over_blocks(
    Span ordered, const std::function<double(const TriangularFactor&, Span)>& use) const {
  const Index size = std::ssize(ordered) / blocks_;
  if (blocks_ == 1) return use(factor(0), ordered);
  return ordered_merge(problem_.data.executor(), blocks_,
                       0.4 * static_cast<double>(blocks_ * size * size), 1,
                       [&](Index block, Span sum) {
                         sum[0] = use(factor(block), ordered.subspan(block * size, size));
                       })[0];
}

Vector FactoredCurvature::solve(ConstSpan gradient) const {
  Vector ordered = in_factor_order(gradient);
  over_blocks(ordered,
              [&](const TriangularFactor& block, Span part) { return block.solve(part, noise_); });
  return in_parameter_order(ordered);
}

bool FactoredCurvature::resolves(ConstSpan gradient) const {
  if (trust.nullity == 0) return true;
  Vector ordered = in_factor_order(gradient);
  return over_blocks(ordered, [&](const TriangularFactor& block, Span part) {
           return !block.solve(part, noise_);
         }) == 0;
}

double FactoredCurvature::energy(ConstSpan step) const {
  Vector ordered = in_factor_order(step);
  return over_blocks(ordered,
                     [](const TriangularFactor& block, Span part) { return block.energy(part); });
}

std::vector<Vector> FactoredCurvature::null_directions() const {
  const FactorOrder order{problem_.terms.columns};
  std::vector<Vector> directions;
  for (Index block = 0; block < blocks_; ++block) {
    for (const Index term : factor(block).dependent()) {
      if (order.column(term) == order.columns && !problem_.intercept) continue;
      const Vector part = factor(block).null_direction(term);
      Vector ordered(problem_.terms.size());
      std::copy(part.begin(), part.end(), ordered.begin() + block * std::ssize(part));
      directions.push_back(in_parameter_order(ordered));
    }
  }
  return directions;
}

double FactoredCurvature::least_pivot() const {
  double least = 1;
  for (const TriangularFactor& block : factors_) least = std::min(least, block.least_pivot());
  return least;
}

}  // namespace ogive::regression
