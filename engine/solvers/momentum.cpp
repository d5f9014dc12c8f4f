// Gradient descent with momentum, written for the point at which the gradient is taken:
//
//   v = beta v + length d;   x += v (Polyak's heavy ball),  or  x += beta v + length d (Nesterov)
//
// with beta = k / (k + 3) after k iterations. It restarts when it climbs (O'Donoghue and Candes,
// "Adaptive restart for accelerated gradient schemes", 2015). With a fixed step, d = -g in the
// data's units; otherwise d is centred and scaled, and the length follows the curvature seen.
#include <algorithm>
#include <cmath>

#include "engine/solvers/fixed_step.h"
#include "engine/solvers/line_search.h"
#include "engine/solvers/preconditioner.h"

namespace ogive {

void run_momentum(Run& run) {
  // The length grows by this each iteration, until the steepest curvature shows itself again.
  constexpr double kGrowth = 1.01;
  const std::optional<double> fixed = run.options.step;
  const bool nesterov = run.options.momentum == Momentum::nesterov;
  Preconditioner preconditioner(run, Detail::diagonal);
  FixedStep rules(run);
  Vector scaled = preconditioner.descent();
  Vector velocity(scaled.size());
  Vector last;
  double length = fixed.value_or(1);
  double value_at_restart = 0;
  for (double age = 0;; ++age) {
    const Estimate estimate = preconditioner.estimate(scaled);
    if ((fixed && !last.empty() && rules.settled(last, estimate)) || run.done(estimate)) return;
    last = run.point.x;
    if (run.algebra.dot(run.point.gradient, velocity) > 0) age = 0;
    if (age == 0) value_at_restart = run.point.value;
    const Scaled push = fixed ? Scaled{-length, run.point.gradient} : Scaled{length, scaled};
    const double beta = age / (age + 3);
    velocity = run.algebra.sum({{beta, velocity}, push});
    const Request detail = preconditioner.next_detail(estimate.gap);
    std::optional<Point> next =
        run.objective.evaluate(nesterov ? run.algebra.sum({{1, last}, {beta, velocity}, push})
                                        : run.algebra.sum({{1, last}, {1, velocity}}),
                               detail);
    if (fixed && rules.diverges(*next, age == 0)) return;
    if (!fixed &&
        (!(next->value <= value_at_restart + value_noise(run.objective, value_at_restart)) ||
         next->x == last)) {
      next = line_search(run.objective, run.point, scaled, {length / 2, 0.9, detail, &length});
      if (!next) return run.give_up();
      age = -1;
    }
    const Vector change = run.algebra.sum({{1, next->gradient}, {-1, run.point.gradient}});
    preconditioner.advance(std::move(*next));
    const bool renewed = preconditioner.renewed();
    const Vector last_scaled = std::exchange(scaled, preconditioner.descent());
    if (fixed || renewed) continue;
    // s . y / y' M^-1 y is the inverse of a curvature that leans towards the steepest.
    const Vector products = run.algebra.dots({run.point.x, last, last_scaled, scaled}, change);
    const double inverse_curvature = (products[0] - products[1]) / (products[2] - products[3]);
    length *= age < 2 ? 1.5 : kGrowth;
    if (inverse_curvature > 0) length = std::min(length, inverse_curvature);
  }
}

}  // namespace ogive
