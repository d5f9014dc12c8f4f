// A step that meets the strong Wolfe conditions. Where values differ only by rounding, slopes
// decide (Hager and Zhang, "A new conjugate gradient method with guaranteed descent and an
// efficient line search", 2005).
#pragma once

#include <optional>

#include "engine/objectives/objective.h"

namespace ogive {

struct Search {
  /// The first multiple of the direction to try.
  double length = 1;
  /// The slope must fall to this share of its size at the start.
  double flatness = 0.9;
  /// Of the point returned.
  Request curvature = {};
  /// If given, receives the multiple taken.
  double* taken = nullptr;
  /// If given, storage for the next point.
  Vector* spare = nullptr;
};

/// -M^-1 gradient: Newton's step, where M is the Hessian.
Vector full_step(const Objective& objective, const Curvature& curvature, ConstSpan gradient);

/// Returns nothing if no step along `direction` lowers the objective.
std::optional<Point> line_search(const Objective& objective, const Point& from, ConstSpan direction,
                                 const Search& search = {});

/// The most by which two values near `value` may differ through rounding alone.
double value_noise(const Objective& objective, double value);

}  // namespace ogive
