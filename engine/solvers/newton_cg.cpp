// Truncated Newton in a trust region: conjugate gradients on Hessian-vector products, within a
// radius in the preconditioner's norm (Hsia, Chiang and Lin, "Preconditioned conjugate gradient
// methods in truncated Newton frameworks for large-scale linear classification", 2018).
#include <algorithm>
#include <cmath>

#include "engine/solvers/line_search.h"
#include "engine/solvers/linear_cg.h"
#include "engine/solvers/preconditioner.h"

namespace ogive {
namespace {

// Each cuts the radius to a quarter or less.
constexpr int kMostRejections = 60;

// The actual decrease over the predicted one. Near rounding, slopes measure it better than values.
double agreement(const Run& run, const Point& next, const Descent& descent) {
  const double noise = value_noise(run.objective, run.point.value);
  double fall = run.point.value - next.value;
  if (std::abs(fall) <= noise) {
    const Vector slopes = run.algebra.dots({run.point.gradient, next.gradient}, descent.step);
    fall = -(slopes[0] + slopes[1]) / 2;
  }
  return std::isfinite(next.value) ? fall / descent.decrease : -1;
}

}  // namespace

void run_newton_cg(Run& run) {
  Preconditioner preconditioner(run, Detail::sampled);
  double radius = 0;
  while (true) {
    const Vector steepest = preconditioner.descent();
    const Estimate estimate = preconditioner.estimate(steepest);
    if (run.done(estimate)) return;
    radius = std::max(radius, (radius == 0 ? 10 : 1) * std::sqrt(2 * estimate.gap));
    // Tighter as the optimum nears, which makes convergence superlinear.
    const double tolerance = std::clamp(
        std::pow(estimate.gap / (std::abs(run.point.value) + estimate.gap), 0.25), 0.02, 0.3);
    Request detail = preconditioner.next_detail(estimate.gap);
    for (int rejections = 0;; ++rejections, detail = Detail::none) {
      const Descent descent = linear_cg(run.objective, run.point, preconditioner.curvature(),
                                        {.tolerance = tolerance, .radius = radius});
      Vector x = run.algebra.sum({{1, run.point.x}, {1, descent.step}});
      if (rejections > kMostRejections || !(descent.decrease > 0) || x == run.point.x) {
        return run.give_up();
      }
      Point next = run.objective.evaluate(std::move(x), detail);
      const double ratio = agreement(run, next, descent);
      if (!(ratio >= 0.25)) radius = descent.length * (ratio > -10 ? 0.25 : 0.05);
      if (ratio > 0.75) radius = std::max(radius, 4 * descent.length);
      if (ratio > 1e-4) {
        preconditioner.advance(std::move(next));
        break;
      }
    }
  }
}

}  // namespace ogive
