#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogive/report.h>

#include "engine/report/inference_sections.h"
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

std::string seconds_text(double seconds) {
  return seconds < 1 ? fmt::format("{:.3g} ms", seconds * 1e3) : fmt::format("{:.1f} s", seconds);
}

void add_fit(const Summary& fit, Facts& facts) {
  // A model file holds no times.
  const std::string time = fit.trace.empty() ? "" : seconds_text(fit.seconds) + ", ";
  facts.push_back({"Fit", fmt::format("{}, {}: {}, {:.1f} passes, {}objective {:.10g}", fit.solver,
                                      fit.converged() ? "converged" : "NOT CONVERGED",
                                      counted(fit.iterations, "iteration", "iterations"),
                                      fit.passes, time, fit.objective)});
  if (!fit.converged()) facts.push_back({"", fit.reason});
}

Facts with_notes(Facts facts, const Notes& notes, const std::string& prefix = "") {
  for (const std::string& note : notes) facts.push_back({"Note", prefix + note});
  return facts;
}

Facts model_facts(const TrainedModel& model) {
  Facts facts = bayes_facts(model);
  facts.insert(facts.begin(), {"Model", describe_model(model)});
  if (model.summary) facts.push_back({"Prior", model.describe_prior()});
  return facts;
}

std::string report_text(const Training& training, const std::optional<Evaluation>& test,
                        bool whole) {
  const TrainedModel& model = training.model;
  const std::string text = text_of(training_facts(training, test)) +
                           text_of(path_section(training, test)) +
                           text_of(held_out_section(training)) + text_of(bayes_section(model)) +
                           coefficients_section(model, whole) +
                           text_of(metrics_section(model, known_metrics(model, test)));
  return text + (test ? text_of(confusion_section(model, test->metrics)) : "");
}

}  // namespace

Facts training_facts(const Training& training, const std::optional<Evaluation>& test) {
  Facts facts = model_facts(training.model);
  if (training.model.summary) add_fit(*training.model.summary, facts);
  for (Fact& fact : inference_facts(training.model)) facts.push_back(std::move(fact));
  facts = with_notes(std::move(facts), training.notes);
  return test ? with_notes(std::move(facts), test->notes, "test data: ") : facts;
}

Facts evaluation_facts(const TrainedModel& model, const Notes& notes) {
  return with_notes(model_facts(model), notes);
}

Facts comparison_facts(const ModelComparison& comparison) {
  Facts facts = with_notes({}, comparison.notes);
  for (const ModelRun& run : comparison.runs) {
    if (!run.model) facts.push_back({"Skipped", run.name + ": " + run.refusal});
  }
  return facts;
}

std::string notes_text(const Notes& notes) { return text_of(with_notes({}, notes)); }

std::string training_text(const Training& training, const std::optional<Evaluation>& test) {
  return report_text(training, test, false);
}

std::string summary_text(const Training& training, const std::optional<Evaluation>& test) {
  return report_text(training, test, true);
}

std::string evaluation_text(const TrainedModel& model, const Evaluation& evaluation) {
  return text_of(evaluation_facts(model, evaluation.notes)) +
         text_of(metrics_section(model, {{"Test", evaluation.metrics}})) +
         text_of(confusion_section(model, evaluation.metrics));
}

std::string comparison_text(const SolverComparison& comparison) {
  return text_of(evaluation_facts(comparison.best.model, comparison.best.notes)) +
         text_of(comparison_section(comparison));
}

std::string comparison_text(const ModelComparison& comparison) {
  const std::string facts = text_of(comparison_facts(comparison));
  return facts + text_of(comparison_section(comparison)).substr(facts.empty() ? 1 : 0);
}

}  // namespace ogive
