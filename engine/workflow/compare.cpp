#include <ogive/errors.h>
#include <ogive/train.h>

namespace ogive {

SolverComparison compare_solvers(const TrainingData& data, const TrainOptions& options) {
  SolverComparison comparison;
  std::optional<double> lowest;
  for (std::size_t number = 0; number < names_of(Solver{}).size(); ++number) {
    SolverRun& run = comparison.runs.emplace_back(SolverRun{.solver = static_cast<Solver>(number)});
    TrainOptions chosen = options;
    chosen.solver.solver = run.solver;
    try {
      Training training = train(data, chosen);
      run.summary = training.model.summary;
      if (!run.summary) continue;
      if (run.summary->stop == Stop::cancelled) throw Cancelled();
      if (!lowest || run.summary->objective < *lowest) {
        lowest = run.summary->objective;
        comparison.best = std::move(training);
      }
    } catch (const OptionError& error) {
      run.refusal = error.what();
    }
  }
  if (!lowest) throw OptionError(comparison.runs.front().refusal);
  for (SolverRun& run : comparison.runs) {
    if (run.summary) run.gap = run.summary->objective - *lowest;
  }
  return comparison;
}

}  // namespace ogive
