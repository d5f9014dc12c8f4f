#include <fmt/core.h>

#include <chrono>

#include "engine/models/bayes/training.h"
#include "engine/models/labels.h"
#include "engine/runtime/peers.h"

namespace ogive {

Dataset bayes::labelled_rows(const MatrixView& x, const MatrixView& y, const MatrixView& weights,
                             const Executor& executor) {
  if (x.rows != 0 && (y.absent() || y.columns != 1)) {
    throw InputError("the labels must be one column");
  }
  Dataset data({.features = x, .targets = y, .weights = weights}, executor);
  if (data.shape().rows == 0) throw InputError("there are no rows");
  return data;
}

namespace {

Fit<BayesModel> fit_rows(const MatrixView& x, const MatrixView& y, const BayesOptions& options,
                         const MatrixView& row_weights, const SolverOptions& solver) {
  const auto start = std::chrono::steady_clock::now();
  solver.validate();
  const Executor executor(solver.runtime);
  const Dataset data = bayes::labelled_rows(x, y, row_weights, executor);
  BayesState state{.options = options};
  if (options.classes.empty()) {
    state.options.classes = count_classes(data).classes;
    if (state.options.classes.size() == 1) {
      throw InputError(fmt::format("every row has the label {}; a classifier needs two classes",
                                   state.options.classes[0]));
    }
  }
  bayes::add_rows(state, data);
  if (options.auto_shrinkage) state.shrinkages = bayes::ledoit_wolf_shrinkages(state, data);

  Fit<BayesModel> fit{BayesModel(std::move(state)), {}};
  if (solver.solver == Solver::automatic && !options.discriminative) {
    fit.summary.solver = "closed-form";
    fit.summary.stop = Stop::converged;
    fit.summary.reason = "the optimum has a closed form";
    fit.summary.passes = options.auto_shrinkage ? 2 : 1;
    fit.summary.objective = bayes::kMissing;
  } else {
    BayesState solved = fit.model.state();
    fit.summary = bayes::solve(solved, data, solver);
    fit.model = BayesModel(std::move(solved));
  }
  fit.summary.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return fit;
}

}  // namespace

Fit<BayesModel> fit_bayes(const MatrixView& x, const MatrixView& y, const BayesOptions& options,
                          const MatrixView& row_weights, const SolverOptions& solver) {
  return Peers(solver.runtime).together([&] {
    return fit_rows(x, y, options, row_weights, solver);
  });
}

}  // namespace ogive
