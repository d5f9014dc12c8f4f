// Mini-batch descent. In an epoch each part of the data walks from the same point through its own
// rows, in a seeded order, and the walks are averaged: parallel, and yet reproducible.
//
// The default form is variance-reduced (Johnson and Zhang, "Accelerating stochastic gradient
// descent using predictive variance reduction", 2013). A batch B moves only the parameters that it
// touches, each by its share of the full gradient (Mania and others, "Perturbed iterate analysis
// for asynchronous stochastic optimization", 2017):
//
//   x_j -= step_j (g_B(x) - g_B(anchor) + share_j g(anchor))_j
//
// The epoch's move is then made conjugate to the last few, and searched along. The other forms use
// g_B(x) alone, with a step that follows a schedule.
#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>

#include "engine/runtime/random.h"
#include "engine/solvers/fixed_step.h"
#include "engine/solvers/line_search.h"
#include "engine/solvers/preconditioner.h"

namespace ogive {
namespace {

// Smaller batches make more progress for each row, and larger ones cost less for each.
constexpr Index kBatchRows = 16;
// Averaging divides the progress in flat directions among the parts, so they must be long.
constexpr Index kPartRows = 12'000;
constexpr Index kLeastSplitRows = 2000;
constexpr Index kStripeRows = 128;
constexpr std::size_t kConjugateMoves = 8;
constexpr int kMostFailures = 30;

class Epochs {
 public:
  explicit Epochs(const Run& run)
      : run_(run),
        batches_(run.objective.batches()),
        rows_(batches_->data().shape().rows),
        batch_rows_(std::min(
            rows_, run.options.batch_size.value_or(std::clamp<Index>(rows_ / 16, 1, kBatchRows)))),
        stripe_rows_(std::max(std::min(kStripeRows, rows_), 4 * batch_rows_)),
        steps_(run.point.x.size(), run.options.step.value_or(0)) {
    const Index wanted = std::max<Index>(rows_ / kPartRows, rows_ >= kLeastSplitRows ? 2 : 1);
    parts_ = static_cast<Index>(std::bit_floor(
        static_cast<std::uint64_t>(std::clamp<Index>(rows_ / stripe_rows_ / 4, 1, wanted))));
  }

  // Scales each parameter by the curvature of one row that touches it. A batch then curves by
  // about its size times the whole's largest eigenvalue, plus the parameters that a row touches.
  void scale_steps() {
    if (run_.options.step) return;
    const Vector& touches = batches_->touches();
    diagonal_ = run_.objective.hessian_diagonal(run_.point);
    double touched = 0;
    Vector direction(steps_.size());
    Random random(0);
    for (std::size_t at = 0; at < steps_.size(); ++at) {
      steps_[at] = diagonal_[at] > 0 ? touches[at] / diagonal_[at] : 0;
      touched += touches[at];
      direction[at] = std::sqrt(steps_[at]) * random.uniform();
    }
    double largest = 0;
    for (int count = 0; count < 4; ++count) {
      const Vector image = run_.objective.hessian_times(run_.point, direction);
      const double bend = run_.algebra.dot(direction, image);
      for (std::size_t at = 0; at < steps_.size(); ++at) direction[at] = steps_[at] * image[at];
      largest = std::abs(run_.algebra.dot(direction, image) / bend);
      if (!(largest > 0)) largest = touched;
      for (double& entry : direction) entry /= largest;
    }
    const auto rows = static_cast<double>(rows_);
    const double curvature = (static_cast<double>(batch_rows_) * largest + touched) / rows;
    for (double& step : steps_) step /= curvature;
  }

  /// The average walk from `from`, reduced in variance around the run's point if `anchored`.
  Vector move(const Vector& from, double rate, bool anchored) {
    const auto seed = static_cast<Index>(Random(run_.options.seed, count_++)());
    const Index size = std::ssize(from);
    Vector total =
        batches_->data()
            .dealt(stripe_rows_, seed)
            .reduce_parts(
                size, 4 * run_.objective.cost(Detail::none) / static_cast<double>(rows_), parts_,
                [&](Span walk, const PartVisit& visit) {
                  Walker walker{batches_->make_batch(), from, Vector(size),
                                Vector(anchored ? size : 0)};
                  visit([&](const Shard& shard) { walk_through(shard, seed, rate, walker); });
                  for (Index at = 0; at < size; ++at) walk[at] = walker.x[at] - from[at];
                });
    for (Index at = 0; at < size; ++at) {
      total[at] /= static_cast<double>(parts_);
      // Only the prior acts on a parameter that no row touches.
      if (batches_->touches()[at] == 0 && !diagonal_.empty() && diagonal_[at] > 0) {
        total[at] = run_.point.x[at] - run_.point.gradient[at] / diagonal_[at] - from[at];
      }
    }
    run_.objective.normalise(total);
    return total;
  }

 private:
  struct Walker {
    std::unique_ptr<Batch> batch;
    Vector x;
    Vector gradient;
    Vector anchor_gradient;
    std::vector<Index> order = {};
  };

  void walk_through(const Shard& shard, Index seed, double rate, Walker& walker) const {
    std::vector<Index>& order = walker.order;
    order.resize(shard.rows.count);
    for (Index position = 0; position < shard.rows.count; ++position)
      order[position] = shard.rows[position];
    Random(seed, shard.origin + order[0]).shuffle(order);
    Batch& batch = *walker.batch;
    const bool anchored = !walker.anchor_gradient.empty();
    for (Index first = 0; first < shard.rows.count; first += batch_rows_) {
      batch.select({shard,
                    {0, std::min(batch_rows_, shard.rows.count - first), &order[first]},
                    shard.origin});
      batch.add_gradient(walker.x, walker.gradient);
      if (anchored) batch.add_gradient(run_.point.x, walker.anchor_gradient);
      for (std::size_t entry = 0; entry < batch.touched.size(); ++entry) {
        const Index at = batch.touched[entry];
        double slope = std::exchange(walker.gradient[at], 0);
        if (anchored) {
          slope += batch.shares[entry] * run_.point.gradient[at] -
                   std::exchange(walker.anchor_gradient[at], 0);
        }
        walker.x[at] -= rate * steps_[at] * slope;
      }
    }
  }

  const Run& run_;
  std::unique_ptr<Batches> batches_;
  Index rows_;
  Index batch_rows_;
  Index stripe_rows_;
  Index parts_ = 1;
  Index count_ = 0;
  Vector steps_;
  Vector diagonal_;
};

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
    if (gauge.advance(std::move(*next))) epochs.scale_steps();
    if (last_value - run.point.value > 0.02 * std::abs(last_value)) moves.clear();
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
