#include "engine/solvers/linear_cg.h"

#include <cmath>

namespace ogive {

Descent linear_cg(const VectorAlgebra& algebra, const LinearMap& hessian,
                  const LinearMap& precondition, ConstSpan gradient, const CgLimits& limits) {
  Descent descent{Vector(gradient.size())};
  Vector residual = algebra.sum({{-1, gradient}});
  Vector direction = precondition(residual);
  double size = algebra.dot(residual, direction);
  const double small_size = limits.tolerance * limits.tolerance * size;
  // s'Ms, s'Md and d'Md follow by recurrence, so M itself is never applied.
  double step_step = 0;
  double step_direction = 0;
  double direction_direction = size;
  descent.solved = !(size > 0);
  for (Index count = 0; count < limits.most_iterations && !descent.solved; ++count) {
    const Vector image = hessian(direction);
    const double bend = algebra.dot(direction, image);
    const double room = limits.radius * limits.radius - step_step;
    const double to_boundary =
        (std::sqrt(step_direction * step_direction + direction_direction * room) - step_direction) /
        direction_direction;
    const double length = bend > 0 ? std::min(size / bend, to_boundary) : to_boundary;
    if (!std::isfinite(length)) break;
    algebra.add(descent.step, {{length, direction}});
    descent.decrease += length * (size - length * bend / 2);
    step_step += length * (2 * step_direction + length * direction_direction);
    if (length == to_boundary || descent.decrease >= limits.enough) break;
    algebra.add(residual, {{-length, image}});
    Vector next = precondition(residual);
    const double next_size = algebra.dot(residual, next);
    const double carry = next_size / std::exchange(size, next_size);
    descent.solved = size <= small_size;
    step_direction = carry * (step_direction + length * direction_direction);
    direction_direction = size + carry * carry * direction_direction;
    algebra.add(next, {{carry, direction}});
    direction = std::move(next);
  }
  descent.length = std::sqrt(step_step);
  return descent;
}

Descent linear_cg(const Objective& objective, const Point& point, const Curvature& preconditioner,
                  const CgLimits& limits) {
  return linear_cg(
      VectorAlgebra(objective.executor()),
      [&](ConstSpan direction) { return objective.hessian_times(point, direction); },
      [&](ConstSpan residual) { return preconditioner.solve(residual); }, point.gradient, limits);
}

}  // namespace ogive
