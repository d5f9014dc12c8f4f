// The subproblem of a proximal Newton step, on a working set:
//
//   minimise  g'(z - x) + (z - x)'H(z - x) / 2 + sum_j l1_j |z_j|,   lower <= z <= upper
//
// Coordinate descent finds which parameters are at zero or at a bound, and a Newton step on the
// others copes with their correlations.
#pragma once

#include "engine/solvers/linear_cg.h"

namespace ogive {

struct ProximalModel {
  Vector x;
  Vector gradient;
  NonSmooth terms;
  Vector diagonal;
  /// See `TriangularFactor::solve`.
  double noise = 0;
  /// H, in the first of these forms that is given: its entries, row-major; its columns; its
  /// product.
  ConstSpan hessian = {};
  std::unique_ptr<Coordinates> columns = nullptr;
  LinearMap times = {};
};

struct ProximalStep {
  Vector z;
  double decrease = 0;
  bool solved = false;
};

/// Once the model has fallen by more than `rough_above`, a rough solution will do.
ProximalStep minimise_model(const ProximalModel& model, const VectorAlgebra& algebra,
                            double rough_above);

/// Whether a parameter at `x` is off its bounds and, under an L1 term, off zero.
inline bool is_interior(const NonSmooth& terms, Index at, double x) {
  return (x != 0 || terms.l1[at] == 0) && x > terms.lower[at] && x < terms.upper[at];
}

/// The minimiser of slope (z - x) + curvature (z - x)^2 / 2 + l1 |z| within the bounds of `at`.
double proximal_coordinate(const NonSmooth& terms, Index at, double x, double slope,
                           double curvature);

}  // namespace ogive
