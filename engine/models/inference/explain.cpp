#include "engine/models/inference/explain.h"

#include <fmt/core.h>
#include <ogive/option_table.h>

#include <algorithm>
#include <cmath>

#include "engine/models/inference/diagnosis.h"
#include "engine/models/inference/finishing.h"
#include "engine/models/inference/firth.h"
#include "engine/models/inference/requests.h"
#include "engine/models/inference/standard_errors.h"
#include "engine/runtime/peers.h"

namespace ogive::inference {
namespace {

using regression::RegressionObjective;

// A solver that is stopped sooner than this has not been given the chance to converge.
constexpr Index kFairIterations = 100;

// The same scores, with no weight on a dependent term.
Vector without_dependent(const Problem& problem, const std::vector<Dependence>& dependent,
                         Vector parameters) {
  const FactorOrder order{problem.terms.columns};
  const bool shared = problem.likelihood.loss == regression::Loss::squared;
  for (Index first = 0; first < (shared ? problem.terms.outputs : 1); ++first) {
    const auto at = [&](Index term) -> double& {
      return parameters[problem.terms.at(first + order.output(term), order.column(term))];
    };
    for (const Dependence& dependence : dependent) {
      const double weight = std::exchange(at(dependence.term), 0);
      for (Index term = 0; term < dependence.term; ++term) {
        at(term) -= weight * dependence.direction[term];
      }
    }
  }
  return parameters;
}

bool is_own_optimum(const RegressionObjective& objective, const RegressionFit& fit, bool firth,
                    const Point& point) {
  const double value =
      firth ? firth_objective(objective.problem())->evaluate(point.x, {}).value : point.value;
  // Nearly dependent columns have large weights, whose rounding shows in the value.
  const double pivot = point.curvature ? factor_of(*point.curvature).least_pivot() : 1;
  return std::abs(value - fit.summary.objective) <=
         (1e-7 + 1e-14 / std::sqrt(pivot)) * std::abs(value) +
             1e4 * objective.traits().rounding_floor;
}

// `full_rank` is set where the Hessian has shown that no column depends on others.
Inference standard_errors(const RegressionObjective& objective, const RegressionSetup& setup,
                          RegressionFit& fit, std::optional<Point> finished, bool earlier,
                          bool& full_rank) {
  const Problem& problem = objective.problem();
  const RowTotals totals = row_totals(problem);
  const StandardErrors asked = setup.options().inference.errors;
  const StandardErrors kind = settled_kind(problem, asked, totals);
  if (objective.cost(Detail::exact) == kInfinity) {
    return {.withheld = fmt::format("the Hessian of {} weights is too large to hold",
                                    problem.terms.size())};
  }
  if (asked == StandardErrors::automatic && !totals.has_clusters &&
      !is_cheap(problem, fit.hessian.has_value())) {
    return {.withheld = fmt::format("they would slow a fit of this size; --errors {} asks for them",
                                    name_of(kind))};
  }
  const bool firth = std::holds_alternative<FirthPrior>(setup.prior());
  const bool may_move = !earlier && may_finish(setup.solver());
  Point point{fit.parameters, fit.summary.objective, {}};
  if (!fit.hessian) {
    point = finished             ? std::move(*finished)
            : may_move && !firth ? finish(objective, setup, fit).point
                                 : objective.evaluate(fit.parameters, Detail::exact);
  }
  if (earlier && !is_own_optimum(objective, fit, firth, point)) {
    return {.withheld = "the rows are no longer those that the model was fitted to"};
  }
  if (!fit.hessian && (!point.curvature || point.curvature->trust.slack != 1)) {
    return {.withheld = "the columns are too nearly dependent for the Hessian to be inverted"};
  }
  const TriangularFactor& hessian = fit.hessian ? *fit.hessian : factor_of(*point.curvature);
  const std::vector<Dependence> dependent = dependences(problem, hessian);
  const bool has_prior = std::ranges::max(problem.l2) > 0;
  if (has_prior && problem.sums_to_zero && !dependent.empty()) {
    return {.withheld = "columns without a prior depend on each other; leave some out"};
  }
  full_rank = dependent.empty() && !has_prior;
  const Vector basic = without_dependent(problem, dependent, fit.parameters);
  // Least squares keeps its shortest solution.
  if (may_move && !dependent.empty() && !objective.traits().quadratic) {
    fit.parameters = basic;
    fit.coefficients = setup.coefficients(basic);
  }
  return inference_at({setup, problem, basic, hessian, dependent}, fit.coefficients,
                      firth ? fit.summary.objective : point.value, totals, kind);
}

bool may_be_separated(const RegressionSetup& setup, const Summary& summary) {
  if (setup.problem().likelihood.loss == regression::Loss::squared ||
      std::holds_alternative<FirthPrior>(setup.prior())) {
    return false;
  }
  return summary.stop == Stop::no_finite_optimum || summary.stop == Stop::stalled ||
         (summary.stop == Stop::iteration_limit && !setup.solver().step &&
          summary.iterations >= kFairIterations);
}

template <class Model>
void infer_later(Fit<Model>& fit, const MatrixView& x, const MatrixView& y,
                 const FitOptions& options, const RuntimeOptions& runtime, const Prior& usual) {
  validate(options, std::is_same_v<Model, LinearModel>);
  if (options.inference.errors == StandardErrors::none && !options.inference.diagnose) return;
  const SolverOptions solver{.runtime = runtime};
  const Executor executor(runtime);
  const Dataset data({x, y, options.row_weights, options.offsets, options.clusters}, executor);
  const RegressionSetup setup(kind_of<Model>(), data, options, solver, usual);
  const Coefficients& own = fit.model.coefficients();
  const Coefficients shape = setup.coefficients(Vector(setup.problem().terms.size()));
  if (own.outputs() != shape.outputs() || own.columns() != shape.columns()) {
    throw InputError(fmt::format("the model has {} x {} weights, but these rows need {} x {}",
                                 own.outputs(), own.columns(), shape.outputs(), shape.columns()));
  }
  RegressionFit found{{}, own, fit.summary};
  explain(setup, penalty_of(setup.prior()), found, /*earlier=*/true);
  fit.summary = std::move(found.summary);
}

}  // namespace

void explain(const RegressionSetup& setup, Penalty penalty, RegressionFit& fit, bool earlier) {
  const InferenceOptions& options = setup.options().inference;
  const auto separable = [&] { return !earlier && may_be_separated(setup, fit.summary); };
  const bool stopped = fit.summary.stop == Stop::cancelled || fit.summary.stop == Stop::time_limit;
  if (stopped || (options.errors == StandardErrors::none && !options.diagnose && !separable()))
    return;
  for (const Category& category : options.categories) {
    if (category.first < 0 || category.count < 0 ||
        category.count > setup.problem().terms.columns - category.first) {
      throw OptionError("a category's columns are not among the features");
    }
  }
  if (fit.parameters.empty()) fit.parameters = setup.parameters(fit.coefficients);
  const RegressionObjective objective = setup.objective(penalty, setup.problem().data);
  Diagnosis diagnosis = fit.summary.diagnosis ? *fit.summary.diagnosis : Diagnosis{};
  std::optional<Point> finished;
  if (fit.unpolished && fit.summary.converged()) {
    Finish found = finish(objective, setup, fit);
    if (found.settled) {
      finished = std::move(found.point);
    } else {
      // Outliers or separation are the solver's to deal with.
      fit = fit_regression(setup, penalty, objective.problem().data);
    }
  }
  if (separable()) check_separation(objective, options.categories, fit, diagnosis);
  bool full_rank = false;
  if (options.errors != StandardErrors::none) {
    Inference inference{.withheld = std::string(fit.summary.converged()
                                                    ? why_invalid(setup.options(), penalty)
                                                    : "the fit did not converge")};
    if (inference.withheld.empty()) {
      inference = standard_errors(objective, setup, fit, std::move(finished), earlier, full_rank);
    }
    fit.summary.inference = std::make_shared<const Inference>(std::move(inference));
  }
  if (options.diagnose) {
    check_columns(objective.problem(), options.categories, diagnosis);
    if (!full_rank)
      diagnosis.collinear = collinear_columns(objective.problem(), options.categories);
  }
  fit.summary.diagnosis = std::make_shared<const Diagnosis>(std::move(diagnosis));
}

}  // namespace ogive::inference

namespace ogive {

void infer(Fit<LogisticModel>& fit, const MatrixView& x, const MatrixView& y,
           const FitOptions& options, const RuntimeOptions& runtime) {
  Peers(runtime).run_together(
      [&] { inference::infer_later(fit, x, y, options, runtime, GaussianPrior{}); });
}

void infer(Fit<LinearModel>& fit, const MatrixView& x, const MatrixView& y,
           const FitOptions& options, const RuntimeOptions& runtime) {
  Peers(runtime).run_together(
      [&] { inference::infer_later(fit, x, y, options, runtime, NoPrior{}); });
}

}  // namespace ogive
