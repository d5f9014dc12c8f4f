// Runs a solver on a Bayes model. Many parameters give the same conditional probabilities, so that
// likelihood has flat, curved valleys, in which no solver can show that it has converged. It is
// therefore minimised in rounds, each tethered weakly to where it starts (the proximal point
// method).
#include <algorithm>

#include "engine/models/bayes/problem.h"
#include "engine/models/bayes/training.h"
#include "engine/objectives/shard_sum.h"
#include "engine/solvers/minimize.h"

namespace ogive::bayes {
namespace {

// The tether's curvature over the joint likelihood's: well above the noise of a Hessian from
// differences, and well below the conditional likelihood's own.
constexpr double kTether = 1e-5;
constexpr int kMostRounds = 200;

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

}  // namespace

Summary solve(BayesState& state, const Dataset& data, const SolverOptions& options) {
  const Problem problem(state);
  const bool discriminative = state.options.discriminative;
  // The log-posterior depends on the rows only through their statistics, which are known.
  const bool by_rows = discriminative || options.solver == Solver::stochastic;
  Vector anchor;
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
  const std::unique_ptr<Objective> objective = shard_sum_objective(data, std::move(sum));

  Solution solution{discriminative && !options.random_start ? Vector(problem.size())
                                                            : problem.distant_start(options.seed),
                    {}};
  SolverOptions left = options;
  for (int round = 1;; ++round) {
    if (discriminative) anchor = solution.x;
    const Summary earlier = std::move(solution.summary);
    solution = minimize(*objective, std::move(solution.x), left);
    Summary& summary = solution.summary;
    continue_from(earlier, summary);
    if (!discriminative) break;
    // The next round can gain at most about twice what the tether costs now.
    const double held_back = tether(anchor, solution.x, {});
    summary.objective -= held_back;
    if (problem.separates(solution.x, summary.objective, data.shape().rows)) {
      summary.stop = Stop::no_finite_optimum;
      summary.reason =
          "the classes are separable, so the conditional likelihood has no finite optimum; add a "
          "prior, such as prior-rows 1 for Gaussian columns or smoothing 1 for the others";
    }
    if (!summary.converged() || held_back <= 0.01 * summary.trace.back().target_gap) break;
    if (options.max_iterations) left.max_iterations = *options.max_iterations - summary.iterations;
    if (options.time_limit) left.time_limit = *options.time_limit - summary.seconds;
    const bool out_of_time = left.time_limit.value_or(1) <= 0;
    if (round < kMostRounds && !out_of_time && left.max_iterations.value_or(1) > 0) continue;
    summary.stop = out_of_time ? Stop::time_limit : Stop::iteration_limit;
    summary.gap = std::max(summary.gap, 2 * held_back);
    summary.reason =
        "the conditional likelihood is still rising; raise the limit, or add a prior such as "
        "prior-rows 1";
    break;
  }
  solution.summary.passes = data.passes();
  state.displacement = problem.coordinates(solution.x);
  return std::move(solution.summary);
}

}  // namespace ogive::bayes
