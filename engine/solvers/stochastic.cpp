// Stochastic descent, epoch by epoch. In the default, variance-reduced form, an epoch's move is
// made conjugate to the last few, and searched along. The other forms follow a schedule of steps.
#include <algorithm>
#include <cmath>
#include <deque>

#include "engine/solvers/epochs.h"
#include "engine/solvers/fixed_step.h"
#include "engine/solvers/line_search.h"
#include "engine/solvers/preconditioner.h"

namespace ogive {
namespace {

constexpr std::size_t kConjugateMoves = 8;
constexpr int kMostFailures = 30;

void run_variance_reduced(Run& run, Preconditioner& gauge, Epochs& epochs) {
  struct Move {
    Vector step;
    Vector change;
    double bend;
  };
  std::deque<Move> moves;
  double rate = 1;
  double length = 1;
  for (int failures = 0; failures < kMostFailures;) {
    const Vector scaled = gauge.descent();
    const Estimate estimate = gauge.estimate(scaled);
    if (run.done(estimate)) return;
    const Vector walk = epochs.move(run.point.x, rate, true);
    Vector direction = walk;
    for (const Move& move : moves) {
      run.algebra.add(direction,
                      {{-run.algebra.dot(direction, move.change) / move.bend, move.step}});
    }
    std::optional<Point> next =
        line_search(run.objective, run.point, direction,
                    {length, 0.2, gauge.next_detail(estimate.gap), &length});
    // A walk that had to be cut short was unstable.
    if (!next || length < 0.3) {
      rate /= moves.empty() || next ? 2 : 1;
      moves.clear();
      length = 1;
    } else if (length > 1) {
      rate = std::min(1.1 * rate, 1.0);
    }
    failures = next ? 0 : failures + 1;
    if (!next) continue;
    Move move{run.algebra.sum({{1, next->x}, {-1, run.point.x}}),
              run.algebra.sum({{1, next->gradient}, {-1, run.point.gradient}}), 0};
    move.bend = run.algebra.dot(move.step, move.change);
    if (move.bend > 0) moves.push_back(std::move(move));
    if (moves.size() > kConjugateMoves) moves.pop_front();
    const double last_value = run.point.value;
    gauge.advance(std::move(*next));
    if (gauge.renewed()) epochs.scale_steps();
    if (last_value - run.point.value > kMoved * std::abs(last_value)) moves.clear();
  }
  run.give_up();
}

void run_scheduled(Run& run, Preconditioner& gauge, Epochs& epochs) {
  const Schedule schedule = run.options.schedule;
  const bool anchored = schedule == Schedule::variance_reduced;
  const double first_value = run.point.value;
  FixedStep rules(run);
  Vector walker = run.point.x;
  Vector last;
  double caution = 1;
  for (double epoch = 1;; ++epoch) {
    const Vector scaled = gauge.descent();
    const Estimate estimate = gauge.estimate(scaled);
    if ((run.options.step && !last.empty() && rules.settled(last, estimate)) || run.done(estimate))
      return;
    last = run.point.x;
    const double rate = schedule == Schedule::inverse        ? 1 / epoch
                        : schedule == Schedule::inverse_sqrt ? 1 / std::sqrt(epoch)
                                                             : 1;
    run.algebra.add(walker, {{1, epochs.move(walker, caution * rate, anchored)}});
    // Later epochs weigh more, so that the average forgets the start.
    const double newest = run.options.average && !anchored ? 3 / (epoch + 2) : 1;
    Point next = run.objective.evaluate(run.algebra.sum({{1 - newest, last}, {newest, walker}}),
                                        gauge.next_detail(estimate.gap));
    if (run.options.step) {
      if (rules.diverges(next, anchored || next.value > first_value)) return;
    } else if (!(next.value <= first_value)) {
      caution /= 2;
      walker = last;
      continue;
    }
    gauge.advance(std::move(next));
  }
}

}  // namespace

void run_stochastic(Run& run) {
  // The preconditioner only estimates the gap, and says when the curvature has changed.
  Preconditioner gauge(run, Detail::diagonal);
  Epochs epochs(run);
  epochs.scale_steps();
  const bool adaptive = run.options.schedule == Schedule::variance_reduced && !run.options.step;
  (adaptive ? run_variance_reduced : run_scheduled)(run, gauge, epochs);
}

}  // namespace ogive
