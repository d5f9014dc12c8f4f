// Newton's method with a line search: x -= H^-1 g. For a regression this is iteratively reweighted
// least squares, and the two solvers here differ only in how they factor H: `newton` by Cholesky's
// method on the normal equations, `irls` by QR on the weighted rows.
#include <algorithm>
#include <cmath>

#include "engine/solvers/line_search.h"
#include "engine/solvers/run.h"

namespace ogive {
namespace {

// Scores have moved by about the root of the gap, so below this the last Hessian is still exact to
// two digits, and its step leaves a ten-thousandth of the gap or less.
constexpr double kSettledGap = 1e-5;

// A likelihood's curvature falls as it is fitted, so from far off a step falls short: for two
// Gaussian classes, by the share of the labels' variance that it explains.
double first_length(const Run& run, double gap) {
  const bool stretch = run.objective.traits().likelihood && run.options.solver == Solver::automatic;
  return stretch ? 1 / (1 - std::min(1.4 * gap / std::abs(run.point.value), 0.4)) : 1;
}

void iterate(Run& run, Detail detail) {
  const bool quadratic = run.objective.traits().quadratic;
  run.start(detail);
  bool reused = false;
  for (double last_gap = 0;;) {
    const std::shared_ptr<const Curvature> hessian = run.point.curvature;
    const Vector step = full_step(run.objective, *hessian, run.point.gradient);
    Estimate estimate{-run.algebra.dot(run.point.gradient, step) / 2, step, hessian->trust};
    if (reused && !quadratic) estimate.trust.contraction += 4 * estimate.gap / last_gap;
    if (run.done(estimate)) return;
    reused = quadratic || (!reused && estimate.gap < kSettledGap && estimate.gap < 1e-3 * last_gap);
    last_gap = estimate.gap;
    std::optional<Point> next = line_search(
        run.objective, run.point, step,
        {.length = first_length(run, estimate.gap), .curvature = reused ? Detail::none : detail});
    if (!next) return run.give_up();
    run.point = std::move(*next);
    if (reused) run.point.curvature = hessian;
  }
}

}  // namespace

void run_newton(Run& run) { iterate(run, Detail::exact); }
void run_irls(Run& run) { iterate(run, Detail::qr); }

}  // namespace ogive
