// Steepest descent. With a fixed step it is the textbook rule, x -= step * g, in the data's units.
// Otherwise the parameters are centred and scaled, and each search starts from one of Barzilai and
// Borwein's two lengths (Frassoldati, Zanghirati and Zanni, "New adaptive stepsize selections in
// gradient methods", 2008) and need only improve on the worst recent value (Raydan, 1997).
#include <algorithm>
#include <cmath>
#include <deque>

#include "engine/solvers/fixed_step.h"
#include "engine/solvers/line_search.h"
#include "engine/solvers/preconditioner.h"

namespace ogive {
namespace {

constexpr std::size_t kRecentValues = 20;
constexpr std::size_t kRecentLengths = 9;

void keep_recent(std::deque<double>& recent, double value, std::size_t count) {
  recent.push_back(value);
  if (recent.size() > count) recent.pop_front();
}

void run_textbook(Run& run) {
  // The preconditioner only estimates the gap.
  Preconditioner gauge(run, Detail::diagonal);
  FixedStep rules(run);
  for (Vector last;;) {
    const Vector scaled = gauge.descent();
    const Estimate estimate = gauge.estimate(scaled);
    if ((!last.empty() && rules.settled(last, estimate)) || run.done(estimate)) return;
    last = run.point.x;
    Point next = run.objective.evaluate(
        run.algebra.sum({{1, last}, {-*run.options.step, run.point.gradient}}),
        gauge.next_detail(estimate.gap));
    if (rules.diverges(next, true)) return;
    gauge.advance(std::move(next));
  }
}

}  // namespace

void run_gradient(Run& run) {
  if (run.options.step) return run_textbook(run);
  Preconditioner preconditioner(run, Detail::diagonal);
  std::deque<double> values;
  std::deque<double> short_lengths;
  double length = 1;
  Vector direction = preconditioner.descent();
  while (true) {
    const Estimate estimate = preconditioner.estimate(direction);
    if (run.done(estimate)) return;
    keep_recent(values, run.point.value, kRecentValues);
    const double worst = *std::max_element(values.begin(), values.end());
    const Request detail = preconditioner.next_detail(estimate.gap);
    std::optional<Point> next =
        run.objective.evaluate(run.algebra.sum({{1, run.point.x}, {length, direction}}), detail);
    if (!(next->value < worst - 1e-4 * length * estimate.gap + value_noise(run.objective, worst)) ||
        next->x == run.point.x) {
      next = line_search(run.objective, run.point, direction, {length / 4, 0.9, detail, &length});
      if (!next) return run.give_up();
    }
    const Vector change = run.algebra.sum({{1, next->gradient}, {-1, run.point.gradient}});
    preconditioner.advance(std::move(*next));
    const bool renewed = preconditioner.renewed();
    const Vector last_direction = std::exchange(direction, preconditioner.descent());
    const Vector slopes = run.algebra.dots({last_direction, direction}, change);
    if (renewed || !(slopes[0] > 0)) {
      short_lengths.clear();
      length = renewed ? std::min(length, 1.0) : 4 * length;
      continue;
    }
    const double long_length = length * 2 * estimate.gap / slopes[0];
    keep_recent(short_lengths, length * slopes[0] / (slopes[0] - slopes[1]), kRecentLengths);
    length = short_lengths.back() < 0.8 * long_length
                 ? *std::min_element(short_lengths.begin(), short_lengths.end())
                 : long_length;
    if (!(length > 0 && std::isfinite(length))) length = 1;
  }
}

}  // namespace ogive
