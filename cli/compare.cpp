#include <ogive/errors.h>
#include <ogive/report.h>

#include <algorithm>

#include "cli/arguments.h"
#include "cli/progress.h"
#include "cli/training_arguments.h"
#include "engine/io/output_file.h"

namespace ogive::cli {
namespace {

constexpr const char* kExamples = R"(  ogive compare a9a.gz --solvers
  ogive compare bank.csv --label y --prior laplace --solvers --time-limit 10)";

struct Arguments : TrainingArguments {
  bool solvers = false;
};

Status run(Arguments& arguments) {
  if (!arguments.solvers) throw OptionError("say what to compare: pass --solvers");
  arguments.settle();
  OutputFile output("-");
  Progress progress;
  progress.begin("Reading");
  const TrainingData data = arguments.read();
  progress.begin("Comparing", std::ssize(names_of(Solver{})));
  arguments.options.solver.on_iteration = progress.observer();
  const SolverComparison comparison = compare_solvers(data, arguments.options);
  progress.finish();

  if (arguments.json) {
    write_comparison_json(comparison, output.sink());
  } else {
    output.write(comparison_text(comparison));
  }
  const auto converged = [](const SolverRun& one) {
    return one.summary && one.summary->converged();
  };
  return std::ranges::any_of(comparison.runs, converged) ? Status::done : Status::not_converged;
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<Arguments>();
  Command command{.name = "compare",
                  .summary = "Fit the same model with every solver, side by side",
                  .examples = kExamples,
                  .arguments = {argument_for("solvers", "Compare the solvers", arguments->solvers)},
                  .run = [arguments] { return run(*arguments); }};
  arguments->add_to(command);
  std::erase_if(command.arguments, [](const Argument& one) { return one.names == "--solver"; });
  return command;
}

}  // namespace ogive::cli
