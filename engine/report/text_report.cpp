#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogive/report.h>

#include "engine/report/sections.h"
#include "engine/report/text_grid.h"

namespace ogive {
namespace {

constexpr std::size_t kMostNames = 12;

std::string short_list(Texts names) {
  if (names.size() > kMostNames) {
    names.erase(names.begin() + kMostNames - 1, names.end() - 1);
    names[kMostNames - 2] = "...";
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string describe_model(const TrainedModel& model) {
  const Texts names = model.output_names();
  const std::string outputs = model.classes.empty()
                                  ? counted(std::ssize(names), "target", "targets")
                                  : counted(std::ssize(names), "class", "classes");
  std::string text =
      fmt::format("{}, {}, {}: {}", model.options.model,
                  counted(model.predictor->columns(), "term", "terms"), outputs, short_list(names));
  if (model.options.reference_class && names.size() > 2) {
    text += "; reference " + *model.options.reference_class;
  }
  if (model.options.balance_classes) text += "; balanced";
  if (!model.options.class_weights.empty()) text += "; with class weights";
  if (!model.options.lower_bounds.empty() || !model.options.upper_bounds.empty()) {
    text += "; with bounds";
  }
  return text;
}

std::string heading(const TrainedModel& model) {
  return headed_line("Model", describe_model(model)) + bayes_lines(model) +
         (model.summary ? headed_line("Prior", model.describe_prior()) : "");
}

std::string seconds_text(double seconds) {
  return seconds < 1 ? fmt::format("{:.3g} ms", seconds * 1e3) : fmt::format("{:.1f} s", seconds);
}

std::string fit_lines(const Summary& fit) {
  const std::string line = fmt::format("{}, {}: {}, {:.1f} passes, {}, objective {:.10g}",
                                       fit.solver, fit.converged() ? "converged" : "NOT CONVERGED",
                                       counted(fit.iterations, "iteration", "iterations"),
                                       fit.passes, seconds_text(fit.seconds), fit.objective);
  return headed_line("Fit", line) + (fit.converged() ? "" : headed_line("", fit.reason));
}

}  // namespace

std::string notes_text(const Notes& notes) {
  std::string text;
  for (const std::string& note : notes) text += headed_line("Note", note);
  return text;
}

std::string training_text(const Training& training, const std::optional<Evaluation>& test) {
  const TrainedModel& model = training.model;
  std::string text = heading(model);
  if (model.summary) text += fit_lines(*model.summary);
  text += notes_text(training.notes);
  std::vector<std::pair<std::string, Metrics>> sets;
  if (model.training_metrics) sets.emplace_back("Train", *model.training_metrics);
  if (test) {
    for (const std::string& note : test->notes) text += headed_line("Note", "test data: " + note);
    sets.emplace_back("Test", test->metrics);
  }
  text += path_section(training, test) + held_out_section(training) + bayes_section(model) +
          coefficients_section(model);
  if (!sets.empty()) text += metrics_section(model, sets);
  return test ? text + confusion_section(model, test->metrics) : text;
}

std::string evaluation_text(const TrainedModel& model, const Evaluation& evaluation) {
  return heading(model) + notes_text(evaluation.notes) +
         metrics_section(model, {{"Test", evaluation.metrics}}) +
         confusion_section(model, evaluation.metrics);
}

std::string comparison_text(const SolverComparison& comparison) {
  const TrainedModel& model = comparison.best.model;
  std::vector<Texts> rows = {{"Solver", "Iterations", "Passes", "Seconds", "Gap"}};
  Texts remarks = {""};
  for (const SolverRun& run : comparison.runs) {
    Texts& row = rows.emplace_back(Texts{std::string(name_of(run.solver))});
    if (!run.summary) {
      remarks.push_back("unsuitable: " + run.refusal);
      continue;
    }
    const Summary& fit = *run.summary;
    if (fit.solver != row.front()) row.front() += fmt::format(" ({})", fit.solver);
    row.insert(row.end(), {grouped(fit.iterations), fmt::format("{:.1f}", fit.passes),
                           fmt::format("{:.4f}", fit.seconds), fmt::format("{:.1e}", run.gap)});
    remarks.emplace_back(name_of(fit.stop));
  }
  std::string text = heading(model) + notes_text(comparison.best.notes) + "\n";
  text += text_grid(rows, remarks);
  if (!model.summary) return text;
  return text + fmt::format("\nThe gap is to the lowest objective reached, {:.12g}.\n",
                            model.summary->objective);
}

}  // namespace ogive
