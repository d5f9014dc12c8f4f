// Minimises g's + s'Hs / 2 by preconditioned conjugate gradients, optionally within a radius in the
// preconditioner's norm (Steihaug, "The conjugate gradient method and trust regions in large scale
// optimization", 1983).
#pragma once

#include <functional>

#include "engine/objectives/objective.h"
#include "engine/runtime/vector_algebra.h"

namespace ogive {

struct CgLimits {
  /// Of the residual, relative to the gradient, both in the inverse preconditioner's norm.
  double tolerance = 0.1;
  Index most_iterations = 250;
  double radius = kInfinity;
  /// Stop once the model has fallen by this much.
  double enough = kInfinity;
};

struct Descent {
  Vector step;
  /// How far the model falls.
  double decrease = 0;
  /// The step's length in the preconditioner's norm.
  double length = 0;
  /// Whether the tolerance was met.
  bool solved = false;
};

using LinearMap = std::function<Vector(ConstSpan)>;

Descent linear_cg(const VectorAlgebra& algebra, const LinearMap& hessian,
                  const LinearMap& precondition, ConstSpan gradient, const CgLimits& limits);

/// For Newton's step at `point`.
Descent linear_cg(const Objective& objective, const Point& point, const Curvature& preconditioner,
                  const CgLimits& limits);

}  // namespace ogive
