#include "engine/objectives/objective.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/vector_algebra.h"

namespace ogive {

// A central difference. Its step is near the cube root of the rounding unit, relative to the
// parameters that the direction moves, and shrinks where it leaves the domain.
Vector Objective::hessian_times(const Point& point, ConstSpan direction) const {
  const VectorAlgebra algebra(executor());
  double relative = 0;
  for (std::size_t at = 0; at < direction.size(); ++at) {
    relative = std::max(relative, std::abs(direction[at]) / (std::abs(point.x[at]) + 0.1));
  }
  double step = 1e-5 / relative;
  for (int attempt = 0; attempt < 8 && relative > 0; ++attempt, step /= 30) {
    const Point ahead = evaluate(algebra.sum({{1, point.x}, {step, direction}}), Detail::none);
    const Point behind = evaluate(algebra.sum({{1, point.x}, {-step, direction}}), Detail::none);
    if (std::isfinite(ahead.value + behind.value)) {
      return algebra.sum({{0.5 / step, ahead.gradient}, {-0.5 / step, behind.gradient}});
    }
  }
  return Vector(direction.size());
}

Vector Objective::hessian_among(const Point& point, std::span<const Index> parameters) const {
  const Index count = std::ssize(parameters);
  Vector hessian(count * count);
  Vector unit(point.x.size());
  for (Index a = 0; a < count; ++a) {
    unit[parameters[a]] = 1;
    const Vector column = hessian_times(point, unit);
    unit[parameters[a]] = 0;
    for (Index b = 0; b < count; ++b) {
      hessian[a * count + b] += column[parameters[b]] / 2;
      hessian[b * count + a] += column[parameters[b]] / 2;
    }
  }
  return hessian;
}

double Objective::cost_among(std::span<const Index> parameters) const {
  return 2 * cost(Detail::none) * static_cast<double>(parameters.size());
}

}  // namespace ogive
