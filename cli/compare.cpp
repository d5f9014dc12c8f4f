#include <ogive/errors.h>
#include <ogive/report.h>

#include <algorithm>
#include <utility>

#include "cli/arguments.h"
#include "cli/progress.h"
#include "cli/training_arguments.h"
#include "engine/io/output_file.h"

namespace ogive::cli {
namespace {

constexpr const char* kExamples = R"(  ogive compare penguins.csv --label species
  ogive compare a9a.gz --solvers
  ogive compare bank.csv --label y --prior laplace --solvers --time-limit 10)";

struct Arguments : TrainingArguments {
  bool solvers = false;
};

template <class Comparison>
void print(const Comparison& comparison, bool json, OutputFile& output) {
  if (json) {
    write_comparison_json(comparison, output.sink());
  } else {
    output.write(comparison_text(comparison));
  }
}

Status run_models(Arguments& arguments) {
  if (arguments.warm_start) throw OptionError("--warm-start is for one model; pass --solvers");
  // An option need suit only one of the models.
  ModelOptions& model = arguments.options.model;
  const ModelOptions given = std::exchange(model, {.model = model.model});
  arguments.settle();
  model = given;
  OutputFile output("-");
  Progress progress;
  progress.begin("Reading");
  const Table table = arguments.read_cells();
  progress.begin("Comparing");
  const ModelComparison comparison = compare_models(table, arguments.options);
  progress.finish();
  print(comparison, arguments.json, output);
  return Status::done;
}

Status run_solvers(Arguments& arguments) {
  if (arguments.options.tuning.folds)
    throw OptionError("--cv is for comparing models, not --solvers");
  arguments.settle();
  OutputFile output("-");
  Progress progress;
  progress.begin("Reading");
  const TrainingData data = arguments.read();
  progress.begin("Comparing", std::ssize(names_of(Solver{})));
  arguments.options.solver.on_iteration = progress.observer();
  const SolverComparison comparison = compare_solvers(data, arguments.options);
  progress.finish();
  print(comparison, arguments.json, output);
  const auto converged = [](const SolverRun& one) {
    return one.summary && one.summary->converged();
  };
  return std::ranges::any_of(comparison.runs, converged) ? Status::done : Status::not_converged;
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command{
      .name = "compare",
      .summary = "Fit every suitable model, or one model with every solver, side by side",
      .examples = kExamples,
      .arguments = {argument_for("solvers", "Compare the solvers on one model", arguments->solvers),
                    argument_for("cv", "Folds for the models' held-out scores; the default is 5",
                                 arguments->options.tuning.folds)},
      .run = [arguments] { return (arguments->solvers ? run_solvers : run_models)(*arguments); }};
  arguments->add_to(command);
  std::erase_if(command.arguments, [](const Argument& one) { return one.names == "--solver"; });
  return command;
}

}  // namespace ogive::cli
