#include "engine/models/inference/finishing.h"

#include <algorithm>
#include <cmath>

#include "engine/objectives/regression/costs.h"
#include "engine/runtime/vector_algebra.h"
#include "engine/solvers/line_search.h"

namespace ogive::inference {
namespace {

// At the first gap, the weights are within a millionth of their errors. At the second, the step
// takes them there, and changes the errors by under a thousandth for a level of a few rows, and by
// about a millionth for the rest.
constexpr double kExactGap = 1e-13;
constexpr double kNearGap = 1e-6;
constexpr double kLargeNanoseconds = 10e6;
// Rows that are separated have their scores moved by 1, however small the gap.
constexpr double kMostReach = 0.5;
constexpr int kMostSteps = 5;
// A sample of this many rows for each weight is rarely separated by chance.
constexpr Index kSampleRowsPerWeight = 200;

// A short Newton step proves a finite optimum. So does one on a sample of the rows in which no
// column is dependent, and that saves a pass.
bool is_finite(const Objective& objective, const Point& point, ConstSpan step) {
  const Traits& traits = objective.traits();
  if (!traits.has_free_weights) return true;
  const Index every = traits.rows / (kSampleRowsPerWeight * traits.size);
  const std::unique_ptr<Objective> sample = every > 16 ? objective.sample(every) : nullptr;
  Vector x = point.x;
  for (int steps = 0; sample && steps < 3; ++steps) {
    const Point own = sample->evaluate(x, Detail::exact);
    if (!own.curvature || own.curvature->trust.slack != 1 || own.curvature->trust.nullity > 0)
      break;
    const Vector own_step = full_step(*sample, *own.curvature, own.gradient);
    if (sample->reach(own, own_step) <= kMostReach) return true;
    VectorAlgebra(objective.executor()).add(x, {{1, own_step}});
  }
  return objective.reach(point, step) <= kMostReach;
}

}  // namespace

bool may_finish(const SolverOptions& solver) { return !solver.tolerance && !solver.step; }

bool is_large(const regression::Problem& problem) {
  const regression::Costs costs(problem);
  return costs.hessian(costs.exact_plan()) > kLargeNanoseconds;
}

Finish finish(const regression::RegressionObjective& objective, const RegressionSetup& setup,
              RegressionFit& fit) {
  const VectorAlgebra algebra(objective.executor());
  const bool quadratic = objective.traits().quadratic;
  const double near = is_large(objective.problem()) ? kNearGap : kExactGap;
  const double passes = fit.summary.passes - objective.passes();
  Point point = objective.evaluate(fit.parameters, Detail::exact);
  for (int steps = 0; point.curvature && point.curvature->trust.slack == 1; ++steps) {
    const Vector step = full_step(objective, *point.curvature, point.gradient);
    const double gap = std::abs(algebra.dot(point.gradient, step)) / 2;
    const bool settled =
        quadratic || (gap <= near && (!fit.unpolished || is_finite(objective, point, step)));
    if (settled && steps == 0 && gap <= kExactGap * (quadratic ? point.value : 1)) {
      return {std::move(point), true};
    }
    if (!settled && steps == kMostSteps) break;
    Vector x = algebra.sum({{1, point.x}, {1, step}});
    Point next = settled ? Point{std::move(x), point.value - gap, {}, point.curvature}
                         : objective.evaluate(std::move(x), Detail::exact);
    if (!next.curvature || next.value > point.value + value_noise(objective, point.value)) break;
    point = std::move(next);
    fit.parameters = point.x;
    fit.coefficients = setup.coefficients(point.x);
    fit.summary.objective = point.value;
    fit.summary.gap = std::min(fit.summary.gap, gap);
    fit.summary.passes = passes + objective.passes();
    if (settled) return {std::move(point), true};
  }
  return {std::move(point), false};
}

}  // namespace ogive::inference
