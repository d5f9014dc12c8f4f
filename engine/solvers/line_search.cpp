#include "engine/solvers/line_search.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/vector_algebra.h"

namespace ogive {
namespace {

constexpr double kLeastDecrease = 1e-4;
constexpr int kMostTrials = 40;

struct Trial {
  double length = kInfinity;
  double value = kInfinity;
  double slope = kInfinity;
};

// Between a trial that still descends and one that has gone too far.
double interpolate(const Trial& low, const Trial& high, int failures, double noise) {
  if (low.length > 0 && high.length > 100 * low.length) return std::sqrt(low.length * high.length);
  const double width = high.length - low.length;
  const double excess = high.value - low.value - low.slope * width;
  double share = 0.1;
  if (high.value <= low.value + noise && high.slope > 0) {
    share = low.slope / (low.slope - high.slope);
  } else if (std::isfinite(excess) && excess > 0) {
    share = -low.slope * width / (2 * excess);
  }
  share = std::clamp(share, low.length > 0 ? 0.1 : 1e-3, 0.9);
  // A first step may be too long by many orders of magnitude.
  if (low.length == 0 && failures > 2)
    share = std::min(share, std::pow(0.1, 1 << std::min(failures - 3, 5)));
  return low.length + share * width;
}

}  // namespace

Vector full_step(const Objective& objective, const Curvature& curvature, ConstSpan gradient) {
  return VectorAlgebra(objective.executor()).sum({{-1, curvature.solve(gradient)}});
}

double value_noise(const Objective& objective, double value) {
  // Where the value is the square of residuals near their rounding, its error is in between.
  return 1e-13 * std::abs(value) + std::sqrt(objective.traits().rounding_floor * std::abs(value));
}

std::optional<Point> line_search(const Objective& objective, const Point& from, ConstSpan direction,
                                 const Search& search) {
  const VectorAlgebra algebra(objective.executor());
  const double first_slope = algebra.dot(from.gradient, direction);
  if (!(first_slope < 0)) return std::nullopt;
  const double noise = value_noise(objective, from.value);
  Trial low{0, from.value, first_slope};
  Trial high;
  std::optional<Point> best;
  double length = search.length;
  for (int count = 1; count <= kMostTrials; ++count) {
    Vector x = algebra.sum({{1, from.x}, {length, direction}},
                           search.spare != nullptr ? std::exchange(*search.spare, {}) : Vector());
    if (x == from.x && high.length < kInfinity) break;
    Point point = objective.evaluate(std::move(x), count == 1 ? search.curvature : Request());
    const Trial trial{length, point.value, algebra.dot(point.gradient, direction)};
    const bool flat = std::abs(trial.slope) <= -search.flatness * first_slope;
    const bool lower = std::isfinite(trial.value) &&
                       trial.value < from.value + kLeastDecrease * length * first_slope;
    const bool level = std::isfinite(trial.value) && trial.value <= from.value + noise;
    if ((lower && (flat || !best || trial.value < best->value)) || (level && flat)) {
      best = std::move(point);
      if (search.taken != nullptr) *search.taken = length;
      if (flat) break;
    }
    const Trial before = low;
    (level && trial.slope < 0 && trial.value <= low.value + noise ? low : high) = trial;
    if (high.length < kInfinity) {
      if (high.length - low.length < 1e-4 * high.length) break;
      length = interpolate(low, high, count, noise);
    } else {
      const double rise = low.slope - before.slope;
      const double secant = rise > 0 ? -low.slope * (low.length - before.length) / rise : kInfinity;
      length += std::clamp(secant, 0.05 * length, 10.0 * count * length);
    }
  }
  if (best && search.curvature.detail != Detail::none && !best->curvature) {
    best = objective.evaluate(std::move(best->x), search.curvature);
    if (!best->curvature) return std::nullopt;
  }
  return best;
}

}  // namespace ogive
