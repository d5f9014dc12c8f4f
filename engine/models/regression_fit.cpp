#include "engine/models/regression_fit.h"

#include <algorithm>
#include <cmath>

#include "engine/models/columns.h"
#include "engine/models/fewer_columns.h"
#include "engine/models/inference/covariance_root.h"
#include "engine/models/inference/explain.h"
#include "engine/models/inference/firth.h"
#include "engine/models/inference/firth_optimum.h"
#include "engine/models/inference/requests.h"
#include "engine/models/least_squares.h"
#include "engine/runtime/peers.h"

namespace ogive {
namespace {

// Features are not checked beforehand, which would cost a pass: a bad one shows in the first.
Solution minimize_or_explain(const Objective& objective, const Dataset& data, Vector start,
                             const SolverOptions& options, bool warm, Recall* recall,
                             bool polish = true) {
  try {
    return minimize(objective, std::move(start), options, warm, recall, polish);
  } catch (const InvalidStart&) {
    data.for_each(data.shape().entries_per_row(),
                  [](const Shard& shard) { find_bad_value(shard); });
    throw InputError("the fit overflows at its start; rescale the features, weights or offsets");
  }
}

// Where a start is far worse than none, most rows are saturated and show no way back.
std::optional<Vector> given_start(const RegressionSetup& setup, const Objective& objective) {
  constexpr double kFarWorse = 10;
  if (!setup.options().start) return std::nullopt;
  Vector x = setup.parameters(*setup.options().start);
  if (setup.solver().step || setup.solver().max_iterations == 0 ||
      !(objective.evaluate(x, Detail::none).value > kFarWorse * setup.null_loss()) ||
      objective.evaluate(setup.cold_start(), Detail::none).value > kFarWorse * setup.null_loss()) {
    return x;
  }
  return std::nullopt;
}

// Newton's method would have only the Fisher information, with which it converges slowly.
RegressionFit fit_firth(const RegressionSetup& setup) {
  const std::unique_ptr<Objective> objective = inference::firth_objective(setup.problem());
  SolverOptions solver = setup.solver();
  if (solver.solver == Solver::automatic) solver.solver = Solver::lbfgs;
  std::optional<Vector> given = given_start(setup, *objective);
  const bool warm = given.has_value();
  Solution solution =
      minimize_or_explain(*objective, setup.problem().data,
                          warm ? std::move(*given) : setup.cold_start(), solver, warm, nullptr);
  solution =
      inference::better_firth_optimum(*objective, setup.problem(), std::move(solution), solver);
  return {solution.x, setup.coefficients(solution.x), std::move(solution.summary)};
}

// Solvers work on centred columns. In the data's units the intercept must cancel each weight times
// its centre, and columns that are dependent but for their rounding make those too large for that.
void check_rounding(const RegressionSetup& setup, const Objective& objective,
                    const Coefficients& coefficients, Summary& summary) {
  constexpr double kHarmlessCancellation = 1e8;
  const Iteration& first = summary.trace.front();
  const double score_scale =
      objective.traits().likelihood
          ? 1
          : std::sqrt(first.objective / static_cast<double>(objective.traits().rows));
  const Vector& centre = setup.problem().centre;
  double cancelled = 0;
  for (std::size_t at = 0; at < coefficients.weights.size() && !centre.empty();
       at += centre.size()) {
    for (std::size_t column = 0; column < centre.size(); ++column)
      cancelled = std::max(cancelled, std::abs(coefficients.weights[at + column] * centre[column]));
  }
  if (cancelled <= kHarmlessCancellation * score_scale) return;
  const double value = objective.evaluate(setup.parameters(coefficients), Detail::none).value;
  if (value - summary.objective <= summary.trace.back().target_gap + 1e-12 * first.objective)
    return;
  summary.gap += value - summary.objective;
  summary.objective = value;
  summary.stop = Stop::stalled;
  summary.reason =
      "the weights are too large to be held in the data's units: some columns are nearly "
      "dependent, or far from zero; drop or centre them, or use a prior";
}

// Only where no option tells one column from another.
std::optional<FewerColumns> on_fewer_columns(const MatrixView& x, const RegressionSetup& setup) {
  const FitOptions& options = setup.options();
  const Penalty penalty = penalty_of(setup.prior());
  const regression::Problem& problem = setup.problem();
  if (!options.strengths.empty() || !options.lower_bounds.empty() ||
      !options.upper_bounds.empty() || options.start || setup.solver().random_start ||
      setup.solver().step || (options.standardize && !problem.data.shape().sparse)) {
    return std::nullopt;
  }
  // Rotated columns belong to single rows, so they suit neither shares nor a checkpoint for them.
  const bool rotate = penalty.l1 == 0 && !options.standardize &&
                      setup.solver().solver == Solver::automatic &&
                      problem.data.ranks() == nullptr && setup.solver().journal == nullptr;
  if (problem.data.shape().sparse) {
    return options.indicator_columns.empty() || !options.standardize
               ? drop_idle_columns(problem.data, problem.terms.outputs, rotate)
               : std::nullopt;
  }
  return rotate ? span_of_rows(x, problem.data.executor()) : std::nullopt;
}

template <class Model>
Fit<Model> fit(const MatrixView& x, const MatrixView& y, const FitOptions& options,
               const SolverOptions& solver, const Prior& default_prior) {
  const Executor executor(solver.runtime);
  inference::validate(options, std::is_same_v<Model, LinearModel>);
  const Dataset data({x, y, options.row_weights, options.offsets, options.clusters}, executor);
  const RegressionSetup setup(kind_of<Model>(), data, options, solver, default_prior);
  const Penalty penalty = penalty_of(setup.prior());
  const auto explained = [&](RegressionFit found) {
    inference::explain(setup, penalty, found);
    return public_fit<Model>(setup, std::move(found));
  };
  if (std::holds_alternative<FirthPrior>(setup.prior())) return explained(fit_firth(setup));
  const std::optional<FewerColumns> fewer = on_fewer_columns(x, setup);
  const bool polish = !inference::will_finish(setup, penalty);
  if (!fewer) return explained(fit_regression(setup, penalty, data, nullptr, nullptr, polish));

  FitOptions fewer_options = options;
  fewer_options.indicator_columns.clear();
  const Dataset fewer_data({fewer->features.view(), y, options.row_weights, options.offsets},
                           executor);
  const RegressionSetup fewer_setup(kind_of<Model>(), fewer_data, fewer_options, solver,
                                    default_prior);
  RegressionFit found = fit_regression(fewer_setup, penalty, fewer_data);
  found.coefficients.weights =
      fewer->expand(found.coefficients.weights, found.coefficients.outputs());
  return explained({{}, std::move(found.coefficients), std::move(found.summary)});
}

}  // namespace

RegressionFit fit_regression(const RegressionSetup& setup, Penalty penalty, const Dataset& data,
                             const Vector* warm, Recall* recall, bool polish) {
  const regression::RegressionObjective objective = setup.objective(penalty, data);
  std::optional<Vector> given =
      warm != nullptr ? std::optional(*warm) : given_start(setup, objective);
  const bool is_warm = given.has_value();
  Solution solution =
      minimize_or_explain(objective, data, is_warm ? std::move(*given) : setup.cold_start(),
                          setup.solver(), is_warm, recall, polish);
  const bool exact = objective.traits().quadratic && solution.summary.converged() &&
                     solution.curvature && solution.curvature->trust.slack == 1;
  const bool direct = exact && penalty.absent();
  if (direct) shorten(objective.problem(), *solution.curvature, solution.x);
  Coefficients coefficients = setup.coefficients(solution.x);
  if (direct) refine(objective, *solution.curvature, coefficients);
  if (solution.summary.converged())
    check_rounding(setup, objective, coefficients, solution.summary);
  RegressionFit fit{std::move(solution.x), std::move(coefficients), std::move(solution.summary)};
  fit.unpolished = !polish;
  if (exact && !objective.non_smooth() &&
      setup.options().inference.errors != StandardErrors::none) {
    fit.hessian = inference::factor_of(*solution.curvature);
  }
  return fit;
}

Fit<LogisticModel> fit_logistic(const MatrixView& x, const MatrixView& y, const FitOptions& options,
                                const SolverOptions& solver) {
  return Peers(solver.runtime).together([&] {
    return fit<LogisticModel>(x, y, options, solver, GaussianPrior{});
  });
}

Fit<LinearModel> fit_linear(const MatrixView& x, const MatrixView& y, const FitOptions& options,
                            const SolverOptions& solver) {
  return Peers(solver.runtime).together([&] {
    return fit<LinearModel>(x, y, options, solver, NoPrior{});
  });
}

}  // namespace ogive
