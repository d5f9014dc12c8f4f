#include <ogive/errors.h>
#include <ogive/train.h>

#include "engine/workflow/family.h"

namespace ogive {

SolverComparison compare_solvers(const TrainingData& data, const TrainOptions& options,
                                 std::vector<Solver> solvers, const std::vector<double>& steps) {
  const std::size_t unnamed = solvers.empty() ? names_of(Solver{}).size() : 0;
  for (std::size_t at = 0; at < unnamed; ++at) solvers.push_back(static_cast<Solver>(at));
  for (const double step : steps) SolverOptions{.step = step}.validate();
  std::vector<std::optional<double>> each_step(steps.begin(), steps.end());
  if (steps.empty()) each_step = {options.solver.step};

  SolverComparison comparison;
  std::optional<double> lowest;
  // Errors would take every solver on to full precision.
  TrainOptions chosen = without_usual_errors(options);
  const auto attempt = [&] {
    Training training = train(data, chosen);
    const Summary summary = training.model.summary.value_or(Summary{});
    if (summary.stop == Stop::cancelled) throw Cancelled();
    if (!lowest || summary.objective < *lowest) {
      lowest = summary.objective;
      comparison.best = std::move(training);
    }
    comparison.runs.push_back(
        {.solver = chosen.solver.solver, .summary = summary, .step = chosen.solver.step});
  };
  for (const Solver solver : solvers) {
    chosen.solver.solver = solver;
    try {
      for (const std::optional<double> step : each_step) {
        chosen.solver.step = step;
        attempt();
      }
    } catch (const OptionError& error) {
      comparison.runs.push_back({.solver = solver, .refusal = error.what()});
    }
  }
  if (!lowest) throw OptionError(comparison.runs.front().refusal);
  for (SolverRun& run : comparison.runs) {
    if (run.summary) run.gap = run.summary->objective - *lowest;
  }
  return comparison;
}

}  // namespace ogive
