#include "engine/models/regression_fit.h"

#include "engine/models/columns.h"
#include "engine/models/least_squares.h"

namespace ogive {
namespace {

// Features are not checked beforehand, which would cost a pass: a bad one shows in the first.
Solution minimize_or_explain(const regression::RegressionObjective& objective, Vector start,
                             const SolverOptions& options, bool warm) {
  try {
    return minimize(objective, std::move(start), options, warm);
  } catch (const InvalidStart&) {
    const Dataset& data = objective.problem().data;
    data.for_each(data.shape().entries_per_row(),
                  [](const Shard& shard) { find_bad_value(shard); });
    throw InputError("the fit overflows at its start; rescale the features, weights or offsets");
  }
}

template <class Model>
Fit<Model> fit(const MatrixView& x, const MatrixView& y, const FitOptions& options,
               const SolverOptions& solver, const Prior& default_prior) {
  const Executor executor(solver.runtime);
  const Dataset data({x, y, options.row_weights, options.offsets}, executor);
  const RegressionSetup setup(kind_of<Model>(), data, options, solver, default_prior);
  return public_fit<Model>(setup, fit_regression(setup, penalty_of(setup.prior()), data));
}

}  // namespace

RegressionFit fit_regression(const RegressionSetup& setup, Penalty penalty, const Dataset& data,
                             const Vector* warm) {
  const regression::RegressionObjective objective = setup.objective(penalty, data);
  Solution solution = minimize_or_explain(objective, warm != nullptr ? *warm : setup.start(),
                                          setup.solver(), warm != nullptr || setup.options().start);
  const bool direct = objective.traits().quadratic && penalty.absent() &&
                      solution.summary.converged() && solution.curvature &&
                      solution.curvature->trust.slack == 1;
  if (direct) shorten(objective.problem(), *solution.curvature, solution.x);
  Coefficients coefficients = setup.coefficients(solution.x);
  if (direct) refine(objective, *solution.curvature, coefficients);
  return {std::move(solution.x), std::move(coefficients), std::move(solution.summary)};
}

Fit<LogisticModel> fit_logistic(const MatrixView& x, const MatrixView& y, const FitOptions& options,
                                const SolverOptions& solver) {
  return fit<LogisticModel>(x, y, options, solver, GaussianPrior{});
}

Fit<LinearModel> fit_linear(const MatrixView& x, const MatrixView& y, const FitOptions& options,
                            const SolverOptions& solver) {
  return fit<LinearModel>(x, y, options, solver, NoPrior{});
}

}  // namespace ogive
