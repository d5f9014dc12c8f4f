// A regularization path for the page, where one costs next to nothing.
#include <ogive/predict.h>

#include "engine/report/html/page_sections.h"
#include "engine/workflow/family.h"

namespace ogive {
namespace {

// Stored features times outputs, and weights, up to which a path takes a fraction of a second.
constexpr double kCheapEntries = 2e6;
constexpr Index kCheapWeights = 500;
constexpr Index kCheapFits = 20;
constexpr Index kCheapIterations = 100;

}  // namespace

bool add_cheap_path(Training& training, const TrainingData& data, TrainOptions options) {
  const TrainedModel& model = training.model;
  const PriorKind prior = model.options.prior.value_or(PriorKind::none);
  if (!training.path.empty() || prior == PriorKind::none || prior == PriorKind::firth) return false;
  const RuntimeOptions runtime = options.solver.runtime;
  const Executor executor(runtime);
  const DataShape shape = html::dataset_of(data.rows, executor).shape();
  const Index outputs = model.predictor->coefficients()->outputs();
  if (static_cast<double>(shape.entries + 4 * shape.rows) * static_cast<double>(outputs) >
          kCheapEntries ||
      shape.columns * outputs > kCheapWeights || shape.columns == 0) {
    return false;
  }
  options.model = model.options;
  options.model.errors = StandardErrors::none;
  options.model.level.reset();
  options.solver = {.max_iterations = kCheapIterations, .runtime = runtime};
  options.tuning = {.path = true, .c_count = kCheapFits};
  if (const Index tried = std::ssize(training.held_out); tried > 1 && tried <= 2 * kCheapFits) {
    options.tuning.c_count.reset();
    for (const HeldOut& one : training.held_out) options.tuning.c_values.push_back(*one.c);
  }
  options.warm_start.reset();
  for (TrainedModel& fit : fit_family(data, options).path) {
    if (!fit.summary->converged()) continue;
    fit.training_metrics = evaluate(fit, data.rows, runtime, /*detailed=*/false);
    training.path.push_back(std::move(fit));
  }
  return true;
}

}  // namespace ogive
