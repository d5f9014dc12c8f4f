#include "engine/objectives/regression/objective.h"

#include <algorithm>
#include <cmath>

#include "engine/objectives/regression/batches.h"
#include "engine/objectives/regression/coordinates.h"
#include "engine/objectives/regression/diagonal_curvature.h"
#include "engine/objectives/regression/hessian.h"
#include "engine/runtime/vector_algebra.h"

namespace ogive::regression {

RegressionObjective::RegressionObjective(Problem problem, Traits traits)
    : problem_(std::move(problem)), traits_(traits) {
  const kernels::Terms terms = problem_.terms;
  traits_.size = terms.size();
  traits_.rows = problem_.data.shape().rows;
  traits_.quadratic = problem_.likelihood.loss == Loss::squared;
  traits_.convex = true;
  traits_.likelihood = !traits_.quadratic;
  traits_.has_free_weights = false;
  for (Index column = 0; column < terms.columns && !traits_.has_free_weights; ++column) {
    const bool has_l1 = problem_.non_smooth && problem_.non_smooth->l1[terms.at(0, column)] > 0;
    traits_.has_free_weights = problem_.l2[column] == 0 && !has_l1;
  }
}

Point RegressionObjective::evaluate(Vector x, Request request) const {
  const Costs costs(problem_);
  const bool guarded = request.guarded && !traits_.quadratic;
  switch (request.detail) {
    case Detail::none:
      return gradient_pass(problem_, std::move(x));
    case Detail::sampled:
      return evaluate_with_hessian(problem_, std::move(x), costs.sampled_plan(), guarded);
    case Detail::exact:
      return evaluate_with_hessian(problem_, std::move(x), costs.exact_plan(), guarded);
    case Detail::qr:
      return evaluate_with_qr(problem_, std::move(x));
    case Detail::diagonal:
      break;
  }
  Moments moments;
  Point point = moments_pass(problem_, std::move(x), moments, guarded);
  point.value += 0 * largest_magnitude(moments.squares);
  if (std::isfinite(point.value))
    point.curvature = diagonal_curvature(problem_, std::move(moments));
  return point;
}

double RegressionObjective::cost(Detail detail) const {
  const Costs costs(problem_);
  switch (detail) {
    case Detail::none:
      return costs.pass();
    case Detail::sampled:
      return costs.pass() + costs.hessian(costs.sampled_plan());
    case Detail::exact:
      return costs.pass() + costs.hessian(costs.exact_plan());
    case Detail::qr:
      return costs.pass() + costs.qr();
    case Detail::diagonal:
      break;
  }
  return 2 * costs.pass() + 10 * static_cast<double>(traits_.size);
}

Vector RegressionObjective::hessian_diagonal(const Point& point) const {
  Moments moments;
  moments_pass(problem_, point.x, moments);
  for (Index at = 0; at < traits_.size; ++at) {
    moments.squares[at] += problem_.l2[problem_.terms.column_of(at)];
  }
  return std::move(moments.squares);
}

Vector RegressionObjective::hessian_times(const Point& point, ConstSpan direction) const {
  return hessian_pass(problem_, point.x, direction);
}

Vector RegressionObjective::hessian_among(const Point& point,
                                          std::span<const Index> parameters) const {
  return regression::hessian_among(problem_, point, parameters);
}

double RegressionObjective::cost_among(std::span<const Index> parameters) const {
  return regression::cost_among(problem_, parameters);
}

double RegressionObjective::reach(const Point& point, ConstSpan step) const {
  return traits_.quadratic ? 0 : reach_pass(problem_, point.x, step);
}

// Weakening the prior in proportion would let a level that is rare in the sample run far off, and
// not weakening it would shrink everything too much.
std::unique_ptr<Objective> RegressionObjective::sample(Index every) const {
  if (problem_.non_smooth) return nullptr;
  Problem sample = problem_;
  sample.data = problem_.data.sample(every);
  for (double& strength : sample.l2) strength /= std::sqrt(static_cast<double>(every));
  return std::make_unique<RegressionObjective>(std::move(sample));
}

std::unique_ptr<Batches> RegressionObjective::batches() const { return make_batches(problem_); }

std::unique_ptr<Coordinates> RegressionObjective::coordinates(
    const Point& point, std::span<const Index> parameters) const {
  return gather_coordinates(problem_, point.x, parameters);
}

void RegressionObjective::normalise(Span x) const {
  if (problem_.sums_to_zero) centre_outputs(problem_.terms, x, executor());
  const Likelihood& likelihood = problem_.likelihood;
  if (problem_.non_smooth && likelihood.loss == Loss::softmax && !likelihood.reference)
    shift_outputs(problem_, x);
}

}  // namespace ogive::regression
