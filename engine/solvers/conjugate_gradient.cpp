// Preconditioned nonlinear conjugate gradients, with Polak and Ribiere's coefficient kept positive:
//
//   d = z + max(0, z . (g - g_last) / z_last . g_last) d_last,   z = -M^-1 g
#include <algorithm>

#include "engine/solvers/line_search.h"
#include "engine/solvers/preconditioner.h"

namespace ogive {

void run_conjugate_gradient(Run& run) {
  // Directions stay conjugate only if each search ends near the line's minimum.
  constexpr double kFlatness = 0.15;
  Preconditioner preconditioner(run, Detail::sampled);
  Vector direction;
  Vector last_gradient;
  double last_gap = 0;
  double length = 1;
  while (true) {
    const Vector steepest = preconditioner.descent();
    const Estimate estimate = preconditioner.estimate(steepest);
    if (run.done(estimate)) return;
    double carry = 0;
    if (!direction.empty()) {
      carry = (estimate.gap + run.algebra.dot(steepest, last_gradient) / 2) / last_gap;
      if (carry * run.algebra.dot(run.point.gradient, direction) >= estimate.gap) carry = 0;
    }
    direction = carry > 0 ? run.algebra.sum({{1, steepest}, {carry, direction}}) : steepest;
    std::optional<Point> next =
        line_search(run.objective, run.point, direction,
                    {length, kFlatness, preconditioner.next_detail(estimate.gap), &length});
    if (!next && carry <= 0) return run.give_up();
    last_gradient = run.point.gradient;
    last_gap = estimate.gap;
    if (next) preconditioner.advance(std::move(*next));
    if (!next || preconditioner.renewed()) {
      direction.clear();
      length = 1;
    }
  }
}

}  // namespace ogive
