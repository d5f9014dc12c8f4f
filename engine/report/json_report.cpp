#include <ogive/report.h>

#include "engine/report/inference_sections.h"
#include "engine/report/model_traits.h"
#include "engine/report/sections.h"
#include "engine/workflow/regression_prior.h"
#include "engine/workflow/stored_fields.h"

namespace ogive {
namespace {

Json fit_json(const Summary& summary) {
  Json fit = as_json(summary);
  fit["converged"] = summary.converged();
  fit["seconds"] = summary.seconds;
  return fit;
}

// A figure that is not defined is null rather than absent, so that readers find every key.
Json scores_json(const TrainedModel& model, const Metrics& metrics) {
  Json json = metrics_json(metrics);
  const auto* scores = std::get_if<ClassificationMetrics>(&metrics);
  if (scores == nullptr) {
    json.emplace("r2", nullptr);
  } else if (!scores->confusion.empty()) {
    json.emplace("auc", nullptr);
    json["classes"] = model.classes;
    json["confusion"] = pack_rows(scores->confusion, std::ssize(model.classes));
  }
  return json;
}

Json evaluation_json(const TrainedModel& model, const Evaluation& evaluation) {
  Json json = scores_json(model, evaluation.metrics);
  json["notes"] = evaluation.notes;
  return json;
}

Json coefficients_json(const TrainedModel& model, const Coefficients& coefficients) {
  Json rows = Json::array();
  for (Index output = 0; output < coefficients.outputs(); ++output) {
    const auto first = coefficients.weights.begin() + output * coefficients.columns();
    std::vector<double> row(model.options.intercept ? 1 : 0, coefficients.intercepts[output]);
    row.insert(row.end(), first, first + coefficients.columns());
    rows.push_back(pack_numbers(row));
  }
  return rows;
}

Json problem_json(const Training& training) {
  const TrainedModel& model = training.model;
  Json json = {{"model", model.options.model}};
  if (model.training_metrics) json["rows"] = rows_of(*model.training_metrics);
  json[model.classes.empty() ? "targets" : "classes"] = model.output_names();
  json["prior"] = model.describe_prior();
  json["options"] = options_json(model.options);
  json["notes"] = training.notes;
  return json;
}

Json held_out_json(const HeldOut& tried, bool regression) {
  Json json = {{"C", as_json(tried.c)}, {regression ? "mse" : "nll", tried.loss}};
  json["standard_error"] = tried.standard_error;
  if (tried.accuracy) json["accuracy"] = *tried.accuracy;
  json["converged"] = tried.converged;
  return json;
}

Json cross_validation_json(const Training& training) {
  const bool regression = training.model.classes.empty();
  Json json = {{"folds", training.folds}};
  json.update(held_out_json(training.held_out[training.chosen], regression));
  for (const HeldOut& tried : training.held_out) {
    json["tried"].push_back(held_out_json(tried, regression));
  }
  return json;
}

void add_fit(const TrainedModel& model, Json& json) {
  if (model.summary) json["fit"] = fit_json(*model.summary);
  if (model.training_metrics) json["train"] = scores_json(model, *model.training_metrics);
}

}  // namespace

void write_training_json(const Training& training, const std::optional<Evaluation>& test,
                         const TextSink& sink, const RuntimeOptions& runtime) {
  const TrainedModel& model = training.model;
  // An object copies its members when it grows, so there is room for all from the start.
  Json json = problem_json(training);
  json.get_ref<Json::object_t&>().reserve(28);
  if (std::optional<NamedWeights> weights = named_weights(model)) {
    if (model.options.intercept) weights->terms.insert(weights->terms.begin(), "(intercept)");
    json["terms"] = weights->terms;
    json["coefficients"] = coefficients_json(model, weights->coefficients);
  } else {
    json["terms"] = model.term_names();
  }
  add_inference_json(model, json);
  add_bayes_json(model, json);
  add_fit(model, json);
  if (test) json["test"] = evaluation_json(model, *test);
  if (!training.held_out.empty()) json["cv"] = cross_validation_json(training);
  for (std::size_t at = 0; at < training.path.size(); ++at) {
    const TrainedModel& point = training.path[at];
    Json entry = {{"C", as_json(given_c(point.options))}, {"nonzero", nonzero_weights(point)}};
    entry["coefficients"] = coefficients_json(point, *point.predictor->coefficients());
    add_fit(point, entry);
    if (test && at < test->along_path.size()) {
      entry["test"] = scores_json(point, test->along_path[at]);
    }
    json["path"].push_back(std::move(entry));
  }
  write_json(sink, json, Executor(runtime));
}

void write_evaluation_json(const TrainedModel& model, const Evaluation& evaluation,
                           const TextSink& sink) {
  write_json(sink, evaluation_json(model, evaluation), Executor({.threads = 1}));
}

void write_comparison_json(const SolverComparison& comparison, const TextSink& sink) {
  Json json = problem_json(comparison.best);
  for (const SolverRun& run : comparison.runs) {
    Json entry = {{"name", name_of(run.solver)}, {"suitable", run.summary.has_value()}};
    if (run.step) entry["step"] = *run.step;
    if (run.summary) {
      entry.update(fit_json(*run.summary));
      entry["gap"] = run.gap;
    } else {
      entry["reason"] = run.refusal;
    }
    json["solvers"].push_back(std::move(entry));
  }
  write_json(sink, json, Executor({.threads = 1}));
}

}  // namespace ogive
