#include "engine/solvers/preconditioner.h"

#include <algorithm>
#include <cmath>

#include "engine/solvers/line_search.h"

namespace ogive {
namespace {

// A diagonal usually needs more passes than this, so a Hessian that costs fewer comes first.
constexpr double kAffordablePasses = 40;
// Iterations over which the rate of progress is measured.
constexpr std::size_t kWindow = 5;
// A row with no more than this share of M in any direction does not dominate it.
constexpr double kHarmlessLeverage = 0.02;
// Within this factor of the target gap, a Hessian that adds less than this to a pass is renewed.
constexpr double kNearTheEnd = 1e5;
constexpr double kCheapPasses = 0.7;

}  // namespace

Preconditioner::Preconditioner(Run& run, Detail finest, bool near)
    : run_(run), finest_(finest), passes_at_detail_(run.objective.passes()) {
  const bool affordable =
      finest >= Detail::sampled && extra_passes(Detail::sampled) < kAffordablePasses;
  detail_ = affordable ? Detail::sampled : Detail::diagonal;
  guarded_ = !near && !run.warm;
  run.start({detail_, guarded_});
  // No gap can exceed the whole of a likelihood.
  if (!guarded_ && run.objective.traits().likelihood &&
      run.algebra.dot(run.point.gradient, run.point.curvature->solve(run.point.gradient)) >
          std::abs(run.point.value)) {
    overshoots_ = guarded_ = true;
    run.start({detail_, true});
  }
  adopt();
}

void Preconditioner::adopt() {
  curvature_ = run_.point.curvature;
  passes_at_build_ = run_.objective.passes();
  value_at_build_ = run_.point.value;
  outdated_ = stale_ = false;
}

double Preconditioner::extra_passes(Detail detail) const {
  return run_.objective.cost(detail) / run_.objective.cost(Detail::none) - 1;
}

Vector Preconditioner::descent() const {
  return full_step(run_.objective, *curvature_, run_.point.gradient);
}

// The fall to `value` bounds how far scores have moved, but only if no row is near to dominating.
bool Preconditioner::may_have_moved(double value) const {
  constexpr double kHarmlessMove = 4;
  const double leverage = curvature_->trust.leverage;
  return !(leverage <= kHarmlessLeverage &&
           std::sqrt(2 * (value_at_build_ - value) * leverage) < kHarmlessMove);
}

// A row that dominated M may have lost its curvature since, as an outlier does. M then allows no
// step in that direction, so no step can show it.
bool Preconditioner::holds() {
  constexpr double kMostOverstatement = 3;
  const Point& point = run_.point;
  if (!run_.objective.traits().convex) return true;
  // The guard itself overstates, by as much as a row can dominate.
  outdated_ |= guarded_ && curvature_->trust.leverage > kHarmlessLeverage;
  if (!outdated_ && point.curvature != curvature_ && may_have_moved(point.value)) {
    outdated_ = curvature_->diagonal.empty() ||
                overstatement(curvature_->diagonal, run_.objective.hessian_diagonal(point)) >
                    kMostOverstatement;
  }
  return !outdated_;
}

Estimate Preconditioner::estimate(ConstSpan step, bool corrected) {
  const Point& point = run_.point;
  Estimate estimate{-run_.algebra.dot(point.gradient, step) / 2, step, curvature_->trust};
  // Only the Hessian of this very point is exact.
  if (point.curvature != curvature_ && !run_.objective.traits().quadratic) {
    estimate.trust.slack =
        stale_ ? kInfinity : std::max(estimate.trust.slack, 3.0) * (corrected ? 1 : 5);
  }
  estimate.holds = [this] { return holds(); };
  if (estimate.gap <= run_.monitor.target(point.value)) {
    estimate.bound = curvature_->gap_bound(point.gradient);
  }
  return estimate;
}

// At the recent rate; infinite where there is none.
double Preconditioner::passes_to_go() const {
  const auto [first_passes, first_gap] = progress_.front();
  const auto [passes, gap] = progress_.back();
  if (!(gap < first_gap)) return kInfinity;
  const double slack = std::min(curvature_->trust.slack, 1e3);
  const double left = std::log(std::max(slack * gap / run_.monitor.aim(run_.point.value), 1.0));
  return (passes - first_passes) * left / std::log(first_gap / gap);
}

Request Preconditioner::next_detail(double gap) {
  // A row on the wrong side adds about 1 to the gap, so below this none is left to guard against.
  constexpr double kNoRowAstray = 0.05;
  overshoots_ &= gap > kNoRowAstray;
  // Where many rows lie far out, the guard allows only a crawl, and Newton's plain method is
  // faster.
  if (detail_ == Detail::exact && !run_.objective.traits().quadratic &&
      run_.objective.passes() - passes_at_detail_ > 12 + 2 * extra_passes(detail_)) {
    progress_ = {{run_.objective.passes(), gap}};
    guarded_ = false;
    return detail_;
  }
  const Detail detail = worthwhile_detail(gap);
  if (detail != Detail::none)
    guarded_ = (overshoots_ && !outdated_) || gap > kMoved * std::abs(run_.point.value);
  return {detail, guarded_};
}

Detail Preconditioner::worthwhile_detail(double gap) {
  const double passes = run_.objective.passes();
  progress_.push_back({passes, gap});
  if (progress_.size() > kWindow) progress_.pop_front();
  const double to_go = passes_to_go();
  for (const Detail finer : {Detail::sampled, Detail::exact}) {
    if (finer <= detail_ || finer > finest_) continue;
    const double price = std::max(extra_passes(finer), 12.0);
    if (passes - passes_at_detail_ >= price && to_go > price / 2) {
      passes_at_detail_ = passes;
      return detail_ = finer;
    }
  }
  if (run_.objective.traits().quadratic) return Detail::none;
  const double price = extra_passes(detail_);
  const double age = passes - passes_at_build_ + 1;
  if (outdated_) return detail_;
  if ((stale_ || (overshoots_ && !guarded_)) && age >= price) return detail_;
  // A cheap Hessian costs less than checking that the last one still holds.
  if (detail_ != Detail::diagonal && price < kCheapPasses &&
      gap < kNearTheEnd * run_.monitor.target(run_.point.value) &&
      may_have_moved(run_.point.value - gap))
    return detail_;
  if (to_go < 1 + price) return Detail::none;
  const double foreseen = run_.point.value - std::min(gap, 0.5 * std::abs(run_.point.value));
  if (value_at_build_ - foreseen > kMoved * std::abs(foreseen) && age >= 0.4 * price)
    return detail_;
  if (to_go < 3 + 2 * price || age < patience_ * (2 + 2 * price)) return Detail::none;
  patience_ *= 2;
  return detail_;
}

Point Preconditioner::advance(Point next) {
  Point last = std::exchange(run_.point, std::move(next));
  const Point& point = run_.point;
  overshoots_ |= last.value - point.value < 0.3 * progress_.back().gap;
  if (point.curvature) {
    adopt();
    return last;
  }
  const double slack = std::max(curvature_->trust.slack, 3.0);
  // Only a step near the target needs the check, and only one above rounding can fail it.
  const double target = run_.monitor.target(point.value);
  const double fall = last.value - point.value;
  if (slack < kInfinity && progress_.back().gap < 1e6 * target && fall > 1e-6 * target) {
    const Vector step = run_.algebra.sum({{1, point.x}, {-1, last.x}});
    const Vector slopes = run_.algebra.dots({point.gradient, last.gradient}, step);
    stale_ = curvature_->energy(step) > 2 * slack * (slopes[0] - slopes[1]);
  }
  return last;
}

}  // namespace ogive
