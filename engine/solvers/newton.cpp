// Newton's method with a line search: x -= H^-1 g. For a regression this is iteratively reweighted
// least squares, and the two solvers here differ only in how they factor H: `newton` by Cholesky's
// method on the normal equations, `irls` by QR on the weighted rows.
#include "engine/solvers/line_search.h"
#include "engine/solvers/run.h"

namespace ogive {
namespace {

void iterate(Run& run, Detail detail) {
  const bool same_hessian = run.objective.traits().quadratic;
  run.start(detail);
  while (true) {
    const std::shared_ptr<const Curvature> hessian = run.point.curvature;
    const Vector step = run.algebra.sum({{-1, hessian->solve(run.point.gradient)}});
    if (run.done({-run.algebra.dot(run.point.gradient, step) / 2, step, hessian->trust})) return;
    std::optional<Point> next = line_search(run.objective, run.point, step,
                                            {.detail = same_hessian ? Detail::none : detail});
    if (!next) return run.give_up();
    run.point = std::move(*next);
    if (same_hessian) run.point.curvature = hessian;
  }
}

}  // namespace

void run_newton(Run& run) { iterate(run, Detail::exact); }
void run_irls(Run& run) { iterate(run, Detail::qr); }

}  // namespace ogive
