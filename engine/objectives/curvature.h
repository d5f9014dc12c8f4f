// A positive approximation M of an objective's Hessian, ready to be inverted.
#pragma once

#include <limits>

#include "engine/runtime/buffer.h"

namespace ogive {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

class Curvature {
 public:
  /// How far M can be believed when it estimates the gap to the optimum as g' M^-1 g / 2.
  struct Trust {
    /// The most by which that estimate is expected to be too small: 1 for the Hessian itself.
    double slack = kInfinity;
    /// About the largest x' M^-1 x over the rows in M, which bounds how far a step moves a score.
    double leverage = kInfinity;
    /// About the share of the gap that is left after the step M^-1 g, where M is current.
    double contraction = 1;
    /// Directions in which M is zero, to rounding.
    Index nullity = 0;
  };

  virtual ~Curvature() = default;

  /// M^-1 gradient.
  [[nodiscard]] virtual Vector solve(ConstSpan gradient) const = 0;
  virtual void solve_in_place(Vector& values) const { values = solve(values); }
  /// step' M step, or 0 where that is not known.
  [[nodiscard]] virtual double energy(ConstSpan /*step*/) const { return 0; }
  /// An upper bound on the gap at a point with this gradient, from the prior's curvature alone.
  [[nodiscard]] virtual double gap_bound(ConstSpan /*gradient*/) const { return kInfinity; }
  /// A basis of the directions that `trust.nullity` counts.
  [[nodiscard]] virtual std::vector<Vector> null_directions() const { return {}; }

  Trust trust;
  /// The diagonal of the Hessian that M was made from, if a later one would show whether M still
  /// holds.
  Vector diagonal;
};

/// The most by which an earlier diagonal of a Hessian exceeds the present one, as a factor.
inline double overstatement(ConstSpan earlier, ConstSpan present) {
  double most = 0;
  for (std::size_t at = 0; at < earlier.size(); ++at) {
    if (earlier[at] > most * present[at]) most = earlier[at] / present[at];
  }
  return most;
}

}  // namespace ogive
