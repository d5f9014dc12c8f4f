#include "engine/models/inference/firth_optimum.h"

#include <cmath>

#include "engine/objectives/regression/objective.h"
#include "engine/runtime/vector_algebra.h"

namespace ogive::inference {
namespace {

// Within this much log-likelihood of the optimum, there is no room for a second valley.
constexpr double kSameValley = 0.1;
// The likelihood's fit gives only a direction.
constexpr Index kLikelihoodIterations = 100;
// Separated classes can put the likelihood's fit thousands of times too far.
constexpr int kHalvings = 20;

// The first low point on the way back from `far` to `near`, unless that is `near` itself.
std::optional<Vector> other_valley(const Objective& firth, const Solution& near, ConstSpan far) {
  const VectorAlgebra algebra(firth.executor());
  Point last{{}, kInfinity, {}};
  for (int halvings = 0; halvings <= kHalvings; ++halvings) {
    const double share = std::ldexp(1.0, -halvings);
    Point next = firth.evaluate(algebra.sum({{1 - share, near.x}, {share, far}}), Detail::none);
    if (next.value > last.value) return std::move(last.x);
    const double above = next.value - near.summary.objective;
    if (above >= 0 && above < kSameValley) break;
    if (std::isfinite(next.value)) last = std::move(next);
  }
  return std::nullopt;
}

}  // namespace

Solution better_firth_optimum(const Objective& firth, const regression::Problem& problem,
                              Solution found, const SolverOptions& options) {
  if (!found.summary.converged()) return found;
  const double earlier_passes = firth.passes() - found.summary.passes;
  const regression::RegressionObjective likelihood(problem, {.separated_below = kSameValley});
  const double scale = 1 + std::abs(found.summary.objective);
  const Solution plain =
      minimize(likelihood, found.x,
               {.tolerance = kSameValley / 2 / scale, .max_iterations = kLikelihoodIterations},
               /*warm=*/true);
  if (plain.summary.stop == Stop::cancelled) throw Cancelled();
  double seconds = found.summary.seconds + plain.summary.seconds;
  const bool far = plain.summary.trace.front().objective - plain.summary.objective > kSameValley;
  if (std::optional<Vector> start = far ? other_valley(firth, found, plain.x) : std::nullopt) {
    Solution other = minimize(firth, std::move(*start), options, /*warm=*/true);
    seconds += other.summary.seconds;
    if (other.summary.stop == Stop::cancelled ||
        other.summary.objective < found.summary.objective - found.summary.trace.back().target_gap) {
      found = std::move(other);
    }
  }
  found.summary.passes = firth.passes() - earlier_passes;
  found.summary.seconds = seconds;
  return found;
}

}  // namespace ogive::inference
