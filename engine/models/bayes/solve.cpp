// Runs a solver on a Bayes model. Many parameters give the same conditional probabilities, so that
// likelihood has flat, curved valleys, in which no solver can show that it has converged. It is
// therefore minimised in rounds, each tethered weakly to where it starts (the proximal point
// method). If the rounds do not close in, the valley runs on without end, and the first round's
// result stands: the optimum under a weak Gaussian prior about the closed form.
#include <algorithm>
#include <cmath>

#include "engine/models/bayes/problem.h"
#include "engine/models/bayes/scaled_objective.h"
#include "engine/models/bayes/training.h"
#include "engine/objectives/shard_sum.h"
#include "engine/runtime/peers.h"
#include "engine/solvers/minimize.h"

namespace ogive::bayes {
namespace {

// The tether's curvature over the joint likelihood's: well above the noise of a Hessian from
// differences, and well below the conditional likelihood's own.
constexpr double kTether = 1e-5;
// Where the likelihood curves as much as the tether, each round's stretch is a quarter of the last.
constexpr double kMostContraction = 0.25;
// At the closed form the joint likelihood curves by about 1, and by at least a half.
constexpr double kLeastJointCurvature = 0.1;
// A tenth of the usual targets for the gap, since each round has an error of its own.
constexpr double kRelativeGap = 1e-7;
constexpr double kAbsoluteGap = 1e-3;

double tether(ConstSpan anchor, ConstSpan x, Span gradient) {
  double value = 0;
  for (std::size_t at = 0; at < anchor.size(); ++at) {
    value += kTether * (x[at] - anchor[at]) * (x[at] - anchor[at]) / 2;
    if (!gradient.empty()) gradient[at] += kTether * (x[at] - anchor[at]);
  }
  return value;
}

// Makes `round` the summary of everything so far.
void continue_from(const Summary& earlier, Summary& round) {
  for (Iteration& step : round.trace) {
    step.iteration += earlier.iterations;
    step.seconds += earlier.seconds;
  }
  round.trace.insert(round.trace.begin(), earlier.trace.begin(), earlier.trace.end());
  round.iterations += earlier.iterations;
  round.seconds += earlier.seconds;
}

// `objective` is tethered to `anchor`, which starts at the closed form. Sets `held` if the result
// is the first round's.
Solution minimize_in_rounds(const Objective& objective, Vector start, const SolverOptions& options,
                            Vector& anchor, bool& held) {
  SolverOptions left = options;
  if (!options.tolerance) {
    const double scale = std::abs(objective.evaluate(anchor, Detail::none).value);
    left.tolerance = std::min(kRelativeGap, kAbsoluteGap / scale);
  }
  Solution first = minimize(objective, std::move(start), left);
  Solution last = first;
  for (double previous = kInfinity; last.summary.converged();) {
    const double stretch = tether(anchor, last.x, {});
    // The next round can gain at most twice this.
    if (stretch <= last.summary.trace.back().target_gap) {
      last.summary.objective -= stretch;
      return last;
    }
    if (options.max_iterations)
      left.max_iterations = *options.max_iterations - last.summary.iterations;
    if (options.time_limit) left.time_limit = *options.time_limit - last.summary.seconds;
    if (stretch > kMostContraction * previous || left.max_iterations.value_or(1) <= 0 ||
        Peers(objective.executor()).any(left.time_limit.value_or(1) <= 0))
      break;
    previous = stretch;
    anchor = last.x;
    Solution next = minimize(objective, anchor, left);
    continue_from(last.summary, next.summary);
    last = std::move(next);
  }
  held = first.summary.converged() && last.summary.stop != Stop::cancelled;
  return held ? std::move(first) : std::move(last);
}

}  // namespace

Summary solve(BayesState& state, const Dataset& data, const SolverOptions& options) {
  const Problem problem(state);
  const bool discriminative = state.options.discriminative;
  // The log-posterior depends on the rows only through their statistics, which are known.
  const bool by_rows = discriminative || options.solver == Solver::stochastic;
  const double earlier_passes = data.passes();
  Vector anchor(discriminative ? problem.size() : 0);
  ShardSum sum{.parameters = problem.size(), .likelihood = true};
  sum.extra = [&](ConstSpan x, Span gradient) {
    return problem.whole_term(by_rows, x, gradient) + tether(anchor, x, gradient);
  };
  // Rows that are not read cost nothing, but 0 would ask for a guess.
  sum.nanoseconds_per_row = 1e-6;
  if (by_rows) {
    sum.shard = [&](const Shard& shard, ConstSpan x, Span gradient) {
      return problem.rows_term(shard, x, gradient);
    };
    sum.nanoseconds_per_row = static_cast<double>(state.options.classes.size()) *
                              (20 + 3 * nanoseconds_per_row(state, data.shape()));
  }
  const std::unique_ptr<Objective> objective = scaled_objective(
      shard_sum_objective(data, std::move(sum)), discriminative ? kTether : kLeastJointCurvature,
      options.solver == Solver::newton);

  Vector start =
      discriminative && !options.random_start ? anchor : problem.distant_start(options.seed);
  Solution solution =
      discriminative ? minimize_in_rounds(*objective, std::move(start), options, anchor, state.held)
                     : minimize(*objective, std::move(start), options);
  solution.summary.passes = by_rows ? data.passes() : earlier_passes;
  state.displacement = problem.coordinates(solution.x);
  return std::move(solution.summary);
}

}  // namespace ogive::bayes
