#include "engine/solvers/convergence.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/random.h"
#include "engine/solvers/line_search.h"
#include "engine/solvers/linear_cg.h"

namespace ogive {
namespace {

using Kind = Verdict::Kind;

constexpr double kRelativeGap = 1e-6;
// In units of log-likelihood: a level seen three times is fitted as well as the rest.
constexpr double kAbsoluteGap = 0.01;
// Sums of many terms are good to about this share of their value.
constexpr double kRounding = 1e-15;
// At this relative gap the weights have about ten digits.
constexpr double kFullPrecision = 1e-20;
// Steps that still move a score by 1 at this relative gap will do so for ever. That
// must be seen before a Gram matrix's rounding hides it.
constexpr double kVanishing = 1e-11;
constexpr double kRoomToSpare = 0.7;
// A step is taken untried only if the objective after it is known to this share of its value.
constexpr double kForeseenValue = 5e-9;
// On the tail of an exponential, Newton's method moves a score by 1 and a secant method by log 2.
constexpr double kMostReach = 0.25;
// A feature of 1e140 beside others near 1 needs 322 steps to lose its grip.
constexpr int kMostStepsAhead = 400;

double within_rounding(double value) { return kRounding * std::abs(value); }

// The exact Hessian is worth up to some hundreds of passes, which conjugate gradients might need.
Detail detail_ahead(const Objective& objective) {
  const double budget = 50e6 + objective.cost(Detail::none) * (200 + objective.passes());
  return objective.cost(Detail::exact) <= budget ? Detail::exact : Detail::diagonal;
}

// Newton's step. Conjugate gradients stop early once the gap is known to exceed `enough`.
Descent newton_step(const Objective& objective, const Point& point, Detail detail, double enough) {
  const VectorAlgebra algebra(objective.executor());
  if (detail != Detail::exact) {
    return linear_cg(objective, point, *point.curvature,
                     {.tolerance = 1e-5, .most_iterations = 5000, .enough = enough});
  }
  Descent descent{full_step(objective, *point.curvature, point.gradient)};
  descent.decrease = -algebra.dot(point.gradient, descent.step) / 2;
  descent.solved = point.curvature->trust.slack == 1;
  return descent;
}

}  // namespace

void Convergence::observe(const Point& point, const Estimate& estimate) {
  if (floor_ < 0) {
    const double known = objective_.traits().rounding_floor;
    floor_ = known > 0 ? known : kFullPrecision * std::min(std::abs(point.value), 1.0);
  }
  previous_gap_ = std::exchange(gap_, estimate.gap);
}

double Convergence::relative_target(double value) const {
  return std::max(
      {tolerance_.value_or(kRelativeGap) * std::abs(value), within_rounding(value), floor_});
}

double Convergence::target(double value) const {
  if (tolerance_ || !objective_.traits().likelihood) return relative_target(value);
  return std::min(relative_target(value), std::max(kAbsoluteGap, 10 * within_rounding(value)));
}

// The share of the gap that the estimate's step leaves.
double Convergence::contraction(const Point& point, const Estimate& estimate) const {
  const double own = estimate.trust.contraction;
  if (estimate.trust.slack > 1) {
    return std::isfinite(previous_gap_) ? std::max(own, 4 * estimate.gap / previous_gap_) : 1;
  }
  if (objective_.traits().quadratic) return own;
  const double scale = std::abs(point.value);
  return std::max(own,
                  estimate.gap / (objective_.traits().likelihood ? std::min(scale, 1.0) : scale));
}

bool Convergence::at_full_precision(const Point& point, const Estimate& estimate) const {
  const double left = estimate.gap * std::min(contraction(point, estimate), 1.0);
  return left <= std::max(kFullPrecision * std::abs(point.value - estimate.gap), floor_);
}

// Returns nothing where the estimate is small but cannot be believed.
std::optional<Verdict> Convergence::judge_trusted(const Point& point,
                                                  const Estimate& estimate) const {
  const Traits& traits = objective_.traits();
  const double gap = std::abs(estimate.gap) * estimate.trust.slack;
  const double goal = target(point.value - estimate.gap);
  const bool foreseen = traits.quadratic && estimate.trust.slack == 1 && gap < 0.9999 * point.value;
  const auto verdict = [&](double share) -> Verdict {
    const double doubt =
        std::abs(estimate.gap) * std::sqrt(share) / std::abs(point.value - estimate.gap);
    // An untried step may serve the absolute target, but the relative one is checked on all rows;
    // except on a quadratic, where the value after an exact step is known unless it cancels.
    if (share < 0.5 && gap * share <= goal &&
        doubt <= (gap > goal ? kForeseenValue : kRounding * 1e3) &&
        (foreseen || gap <= relative_target(point.value))) {
      return {Kind::within_target, gap * share, true};
    }
    return {gap <= kRoomToSpare * goal ? Kind::within_target : Kind::open, gap};
  };
  const double share = contraction(point, estimate);
  if (verdict(share).kind == Kind::open) return Verdict{Kind::open, estimate.gap};
  if (traits.quadratic) return verdict(share);
  if (estimate.holds && !estimate.holds()) return Verdict{Kind::open, estimate.gap};
  if (traits.has_free_weights && estimate.trust.nullity > 0) return std::nullopt;
  double reach = std::sqrt(2 * estimate.gap * estimate.trust.leverage);
  if (!(reach <= kMostReach / 2)) reach = objective_.reach(point, estimate.step);
  if (reach > kMostReach) return std::nullopt;
  return verdict(std::max(share, reach * reach));
}

Verdict Convergence::judge(const Point& point, const Estimate& estimate, bool last) {
  const double goal = target(point.value);
  const Verdict open{Kind::open, estimate.gap};
  if (estimate.bound <= goal) return {Kind::within_target, estimate.bound};
  if (point.value > hopeless_above_ && !last) return open;
  const bool smooth = objective_.non_smooth() == nullptr;
  if (estimate.trust.slack < kInfinity) {
    const std::optional<Verdict> verdict = judge_trusted(point, estimate);
    // Curvature from elsewhere cannot show a direction whose own has vanished. A fit that goes on
    // to full precision would meet that direction, but one that ends short of it must look ahead.
    const bool within = verdict && verdict->kind == Kind::within_target;
    const bool ends = within && (std::exchange(has_been_within_, true) || tolerance_ || last);
    const bool unproven = ends && may_be_unbounded() && estimate.trust.slack > 1 &&
                          !at_full_precision(point, estimate);
    misled_ |= (!verdict || unproven) && smooth;
    if (verdict && (verdict->kind == Kind::open ? !last : !misled_)) return *verdict;
    if (!verdict && !smooth && objective_.traits().has_free_weights &&
        estimate.gap <= kVanishing * std::abs(point.value)) {
      return {Kind::unbounded};
    }
  } else if (!last) {
    if (estimate.gap > goal / 4) return open;
    // A few more iterations bring the bound down for less than a look ahead would cost.
    const bool cheap = objective_.cost(Detail::exact) < 10 * objective_.cost(Detail::none);
    if (estimate.bound < 1e5 * goal && !cheap) return open;
  }
  return smooth ? look_ahead(point) : open;
}

// Whether a direction without curvature had some where all weights are zero: then it is not one of
// dependent columns, but one in which every row that it moves is predicted with certainty.
bool Convergence::has_collapsed(const Curvature& hessian) const {
  constexpr double kIndependent = 1e-9;
  if (hessian.trust.nullity == 0) return false;
  const VectorAlgebra algebra(objective_.executor());
  const Point origin{Vector(objective_.traits().size), 0, {}};
  Vector mix = origin.x;
  Random random(0);
  for (const Vector& direction : hessian.null_directions())
    algebra.add(mix, {{1 + random.uniform(), direction}});
  Vector scaled = objective_.hessian_diagonal(origin);
  for (std::size_t at = 0; at < mix.size(); ++at) scaled[at] *= mix[at];
  return algebra.dot(mix, objective_.hessian_times(origin, mix)) >
         kIndependent * algebra.dot(mix, scaled);
}

Verdict Convergence::look_ahead(const Point& from) {
  // With some room to spare, since the gap found here is itself an estimate.
  const double goal = kRoomToSpare * target(from.value);
  const Detail detail = detail_ahead(objective_);
  std::optional<Point> point = objective_.evaluate(from.x, detail);
  for (int steps = 0; steps < kMostStepsAhead && point && point->curvature; ++steps) {
    if (may_be_unbounded() && has_collapsed(*point->curvature)) return {Kind::unbounded};
    const Descent descent = newton_step(objective_, *point, detail, 4 * goal);
    const double gap = from.value - point->value + descent.decrease;
    if (gap > goal) {
      hopeless_above_ = from.value - 0.5 * std::min(gap - goal, 10 * goal);
      return {Kind::open, gap};
    }

    const double reach = objective_.reach(*point, descent.step);
    if (reach <= kMostReach) {
      if (!descent.solved || gap + reach * descent.decrease > goal) break;
      return {Kind::within_target, gap};
    }
    if (may_be_unbounded() && descent.decrease <= kVanishing * std::abs(point->value))
      return {Kind::unbounded};
    point = line_search(objective_, *point, descent.step, {.curvature = detail});
  }
  hopeless_above_ = from.value - 1e-3 * goal;
  return {};
}

}  // namespace ogive
