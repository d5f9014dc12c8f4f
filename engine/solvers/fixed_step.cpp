#include "engine/solvers/fixed_step.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/runtime/random.h"
#include "engine/solvers/line_search.h"

namespace ogive {
namespace {

// A likelihood's curvature falls along the way, so a step that overshoots at first may yet settle.
constexpr int kMostRises = 20;
constexpr double kMostGrowth = 1e12;
constexpr int kPowerIterations = 15;

}  // namespace

bool FixedStep::diverges(const Point& next, bool descends) {
  if (descends && next.value > run_.point.value + value_noise(run_.objective, next.value)) ++rises_;
  if (rises_ < kMostRises && next.value < kMostGrowth * (std::abs(start_.value) + 1)) return false;
  run_.monitor.stop(run_.point, Stop::diverged,
                    fmt::format("diverged: the step {} is too large; try {:.1g}, or leave the step "
                                "unset for a line search",
                                *run_.options.step, safe_step()));
  return true;
}

bool FixedStep::settled(ConstSpan last, const Estimate& estimate) {
  const double change = largest_magnitude(run_.algebra.sum({{1, run_.point.x}, {-1, last}}));
  if (change > 0 && change >= run_.options.min_change.value_or(0)) return false;
  if (!run_.done(estimate)) {
    run_.monitor.give_up(run_.point, {}, Stop::small_change,
                         fmt::format("no weight moved by more than {:.1e}", change));
  }
  return true;
}

// The inverse of the Hessian's largest eigenvalue at the start: half of what is stable there.
double FixedStep::safe_step() const {
  Random random(0);
  Vector direction(start_.x.size());
  for (double& entry : direction) entry = random.uniform();
  double largest = 0;
  for (int count = 0; count < kPowerIterations; ++count) {
    direction = run_.objective.hessian_times(start_, direction);
    const double scale = largest_magnitude(direction);
    if (!(scale > 0)) return *run_.options.step / 10;
    for (double& entry : direction) entry /= scale;
    largest = scale;
  }
  return std::min(1 / largest, *run_.options.step / 2);
}

}  // namespace ogive
