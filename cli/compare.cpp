#include <ogive/errors.h>
#include <ogive/report.h>

#include <algorithm>
#include <utility>

#include "cli/arguments.h"
#include "cli/progress.h"
#include "cli/report_arguments.h"
#include "cli/training_arguments.h"
#include "engine/io/output_file.h"

namespace ogive::cli {
namespace {

constexpr const char* kCompareExamples = R"(  ogive compare penguins.csv --label species
  ogive compare a9a.gz --solvers
  ogive compare bank.csv --label y --prior laplace --solvers --time-limit 10
  ogive compare bank.csv --label y --solver gradient --step 1e-5,1e-4,1e-3 --report steps.html)";

struct CompareArguments : TrainingArguments {
  bool solvers = false;
  std::vector<Solver> chosen;
  std::vector<double> steps;
  ReportArguments report;

  [[nodiscard]] bool compares_solvers() const {
    return solvers || !chosen.empty() || !steps.empty();
  }
  void open_report() { report.open(data, {}, {warm_start}, reading.runtime); }
};

template <class Comparison>
void print(const Comparison& comparison, bool json, OutputFile& output) {
  if (json) {
    write_comparison_json(comparison, output.sink());
  } else {
    output.write(comparison_text(comparison));
  }
}

Status run_models(CompareArguments& arguments) {
  if (arguments.warm_start) throw OptionError("--warm-start is for one model; pass --solvers");
  // An option need suit only one of the models.
  ModelOptions& model = arguments.options.model;
  const ModelOptions given = std::exchange(model, {.model = model.model});
  arguments.settle();
  model = given;
  arguments.open_report();
  OutputFile output("-");
  Progress progress;
  progress.begin("Reading");
  const StoredTable table = arguments.store();
  progress.begin("Comparing");
  ReportArguments& report = arguments.report;
  const ReportedComparison result =
      report.wanted() ? compare_models_html(table, arguments.options, report.options())
                      : ReportedComparison{compare_models(table, arguments.options)};
  report.stage(result.html);
  progress.finish();
  print(result.comparison, arguments.json, output);
  report.commit();
  return Status::done;
}

Status run_solvers(CompareArguments& arguments) {
  if (arguments.options.tuning.folds)
    throw OptionError("--cv is for comparing models, not --solvers");
  // Options such as --schedule and --min-change are checked against these.
  SolverOptions& solver = arguments.options.solver;
  if (!arguments.chosen.empty()) solver.solver = arguments.chosen.front();
  if (!arguments.steps.empty()) solver.step = arguments.steps.front();
  arguments.settle();
  arguments.open_report();
  OutputFile output("-");
  Progress progress;
  progress.begin("Reading");
  const TrainingData data = arguments.read();
  ReportArguments& report = arguments.report;
  report.options().validate(data.encoder);
  const Index solvers =
      arguments.chosen.empty() ? std::ssize(names_of(Solver{})) : std::ssize(arguments.chosen);
  progress.begin("Comparing", solvers * std::max<Index>(std::ssize(arguments.steps), 1));
  arguments.options.solver.on_iteration = progress.observer();
  const SolverComparison comparison =
      compare_solvers(data, arguments.options, arguments.chosen, arguments.steps);
  if (report.wanted()) report.stage(comparison_html(comparison, data.rows, report.options()));
  progress.finish();
  print(comparison, arguments.json, output);
  report.commit();
  const auto converged = [](const SolverRun& one) {
    return one.summary && one.summary->converged();
  };
  return std::ranges::any_of(comparison.runs, converged) ? Status::done : Status::not_converged;
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<CompareArguments>();
  Command command{
      .name = "compare",
      .summary = "Fit every suitable model, or one model with every solver, side by side",
      .examples = kCompareExamples,
      .arguments = {argument_for("solvers", "Compare the solvers on one model", arguments->solvers),
                    argument_for("cv", "Folds for the models' held-out scores; the default is 5",
                                 arguments->options.tuning.folds)},
      .run = [arguments] {
        return (arguments->compares_solvers() ? run_solvers : run_models)(*arguments);
      }};
  arguments->report.add_to(command);
  arguments->add_to(command);
  // Here these two take lists.
  Argument& step = find_argument(command, "--step");
  step = argument_for("step", "Compare these fixed steps", arguments->steps);
  Argument& solver = find_argument(command, "--solver");
  step.group = solver.group;
  solver.kind = Argument::Kind::repeated;
  solver.placeholder = "NAME,...";
  solver.help = "Compare only these";
  solver.usual.clear();
  solver.set = [arguments](const std::string& text) {
    std::vector<std::string> names;
    set_option("solver", text, names);
    for (const std::string& name : names)
      set_option("solver", name, arguments->chosen.emplace_back());
  };
  return command;
}

}  // namespace ogive::cli
