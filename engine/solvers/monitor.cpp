#include "engine/solvers/monitor.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/runtime/peers.h"
#include "engine/runtime/vector_algebra.h"

namespace ogive {
namespace {

// A problem whose pass costs less than this is small: a few more iterations go unnoticed.
constexpr double kSmallPassNanoseconds = 30e3;
constexpr Index kNotYetKnown = std::numeric_limits<Index>::max();

constexpr std::string_view kUnbounded =
    "there is no finite optimum: the features separate the classes, wholly or in part, so some "
    "weights grow without limit; use a prior";

struct Interruption {
  bool cancelled = false;
  bool out_of_time = false;
};

// Clocks and callbacks differ between ranks, and nothing else may.
Interruption agree(Interruption own, double value, const Peers& peers) {
  if (peers.size() == 1) return own;
  const auto fold = [](Span earlier, ConstSpan later) {
    add_to(earlier.first(2), later.first(2));
    if (earlier[2] == later[2]) return;
    throw Error(
        "the ranks disagree on the objective; each needs the same options, and a CPU with the same "
        "vector instructions");
  };
  const Vector all =
      peers.merge({own.cancelled ? 1.0 : 0.0, own.out_of_time ? 1.0 : 0.0, value}, fold);
  return {all[0] > 0, all[1] > 0};
}

}  // namespace

Monitor::Monitor(const Objective& objective, const SolverOptions& options, Index most_iterations)
    : objective_(objective),
      options_(options),
      convergence_(objective, options.tolerance),
      bookmark_(options.journal),
      most_iterations_(most_iterations),
      first_passes_(objective.passes()) {
  const bool wanted =
      objective.traits().has_free_weights || objective.cost(Detail::none) < kSmallPassNanoseconds;
  polish_until_ = wanted && !options.tolerance ? kNotYetKnown : 0;
}

bool Monitor::resume(Vector& x) {
  const std::optional<Bookmark::Effort> earlier = bookmark_.resume(x);
  if (!earlier) return false;
  iterations_ += earlier->iterations;
  first_passes_ -= earlier->passes;
  return true;
}

Bookmark::Effort Monitor::effort() const {
  return {std::max<Index>(iterations_, 0), objective_.passes() - first_passes_};
}

void Monitor::forgo_polishing() {
  polish_until_ = 0;
  hands_over_ = true;
}

double Monitor::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

double Monitor::aim(double value) const {
  return convergence_.target(value) * (polish_until_ > iterations_ ? 1e-10 : 1);
}

bool Monitor::has_ended(Point& point, const Estimate& estimate) {
  if (options_.min_change) return false;
  const bool precise = convergence_.at_full_precision(point, estimate);
  if (polish_until_ == kNotYetKnown && estimate.gap <= convergence_.target(point.value)) {
    // Separation must be found now: further on, rounding hides the rows that show it.
    if (convergence_.may_be_unbounded()) {
      const Verdict verdict = convergence_.judge(point, estimate, false);
      if (verdict.kind != Verdict::Kind::within_target || precise)
        return conclude(point, estimate, verdict);
    }
    // Polishing may take about as long again as reaching the target did.
    polish_until_ = 2 * iterations_ + 20;
  }
  if ((iterations_ >= polish_until_ || precise) &&
      conclude(point, estimate, convergence_.judge(point, estimate, false)))
    return true;
  if (!is_idle()) return false;
  // Only a gap that the solver cannot yet see, as beyond an outlier, is a reason to go on.
  const Verdict verdict = convergence_.judge(point, estimate, true);
  if (conclude(point, estimate, verdict)) return true;
  if (std::isfinite(verdict.gap) && estimate.gap <= convergence_.target(point.value)) return false;
  stall(point);
  return true;
}

// Steps that gain nothing of what they promise, or only rounding, can go on for ever. Asking at
// powers of two keeps the look ahead cheap.
bool Monitor::is_idle() const {
  constexpr std::size_t kIterations = 16;
  const std::vector<Iteration>& trace = summary_.trace;
  if (options_.step || trace.size() <= kIterations || !std::has_single_bit(trace.size()))
    return false;
  const double value = trace.back().objective;
  return std::all_of(trace.end() - kIterations, trace.end(), [&](const Iteration& earlier) {
    return std::abs(earlier.objective - value) <=
           std::max(1e-13 * std::abs(value), std::isfinite(earlier.gap) ? 1e-6 * earlier.gap : 0);
  });
}

void Monitor::stall(const Point& point) {
  stop(point, Stop::stalled,
       fmt::format(
           "no step lowers the objective any more, {}; try another solver or a stronger prior",
           shortfall(point)));
}

bool Monitor::conclude(Point& point, const Estimate& estimate, const Verdict& verdict) {
  if (std::isfinite(verdict.gap)) summary_.gap = verdict.gap;
  if (verdict.kind == Verdict::Kind::open) return false;
  if (verdict.kind == Verdict::Kind::unbounded) {
    stop(point, Stop::no_finite_optimum, std::string(kUnbounded));
    return true;
  }
  if (verdict.after_step || (hands_over_ && !estimate.step.empty() && !at_iteration_limit())) {
    VectorAlgebra(objective_.executor()).add(point.x, {{1, estimate.step}});
    point.value -= estimate.gap;
    summary_.trace.push_back({++iterations_, objective_.passes() - first_passes_, seconds(),
                              point.value, verdict.gap, convergence_.target(point.value)});
    if (options_.on_iteration) options_.on_iteration(summary_.trace.back());
  }
  stop(point, Stop::converged,
       fmt::format("the gap to the optimum is {:.1e}, within the target of {:.1e}", verdict.gap,
                   convergence_.target(point.value)));
  return true;
}

bool Monitor::done(Point& point, const Estimate& given) {
  ++iterations_;
  const bool out_of_iterations = at_iteration_limit();
  Estimate estimate = given;
  // A step that is taken untried is an iteration too.
  if (out_of_iterations) estimate.trust.contraction = 1;
  convergence_.observe(point, estimate);
  summary_.gap = std::min(estimate.gap, estimate.bound);
  summary_.trace.push_back({iterations_, objective_.passes() - first_passes_, seconds(),
                            point.value, summary_.gap, convergence_.target(point.value)});
  bookmark_.reach(point.x, effort(), /*last=*/false);
  const auto [cancelled, out_of_time] =
      agree({options_.on_iteration && !options_.on_iteration(summary_.trace.back()),
             options_.time_limit && seconds() >= *options_.time_limit},
            point.value, Peers(objective_.executor()));
  if (cancelled) {
    stop(point, Stop::cancelled, "cancelled before it converged");
  } else if (point.value < objective_.traits().separated_below) {
    stop(point, Stop::no_finite_optimum, std::string(kUnbounded));
  } else if (out_of_iterations || out_of_time
                 ? conclude(point, estimate, convergence_.judge(point, estimate, false))
                 : has_ended(point, estimate)) {
    return true;
  } else if (out_of_iterations) {
    stop(point, Stop::iteration_limit,
         fmt::format("reached the limit of {} iterations {}; raise max-iter", most_iterations_,
                     shortfall(point)));
  } else if (out_of_time) {
    stop(point, Stop::time_limit,
         // Another rank's limit ends this one's run too.
         fmt::format("reached the limit of {:g} seconds {}; raise time-limit",
                     options_.time_limit.value_or(seconds()), shortfall(point)));
  } else {
    return false;
  }
  return true;
}

std::string Monitor::shortfall(const Point& point) const {
  const double target = convergence_.target(point.value);
  return summary_.gap > target
             ? fmt::format("with a gap of about {:.1e} left, against a target of {:.1e}",
                           summary_.gap, target)
             : fmt::format("with a gap of at least {:.1e} left, not shown to be under {:.1e}",
                           summary_.gap, target);
}

void Monitor::give_up(Point& point, const Estimate& estimate, Stop stop, std::string_view why) {
  if (conclude(point, estimate, convergence_.judge(point, estimate, true))) return;
  if (why.empty()) return stall(point);
  this->stop(point, stop, fmt::format("{}, {}", why, shortfall(point)));
}

void Monitor::stop(const Point& point, Stop stop, std::string reason) {
  summary_.stop = stop;
  summary_.reason = std::move(reason);
  summary_.objective = point.value;
  bookmark_.reach(point.x, effort(), /*last=*/true);
}

Summary Monitor::take_summary() {
  summary_.iterations = effort().iterations;
  summary_.passes = effort().passes;
  summary_.seconds = seconds();
  return std::move(summary_);
}

}  // namespace ogive
