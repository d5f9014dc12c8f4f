#include "engine/report/html/page_sections.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include "engine/report/sections.h"

namespace ogive::html {
namespace {

// Sparse rows this narrow are a table's levels. Wider ones are counts, which are mostly 0.
constexpr Index kMostMarginalised = 100;

Metrics metrics_of(const TrainedModel& model, const Sample& sample, const RuntimeOptions& runtime) {
  const MatrixView labels = sample.fields(Sample::kFirstLabel, sample.targets);
  const MatrixView predictions =
      sample.fields(Sample::kFirstLabel + sample.targets, sample.outputs);
  // Every rank has the whole sample.
  const MetricOptions options{.row_weights = sample.fields(0, 1),
                              .runtime = {runtime.threads, runtime.executor}};
  if (model.classes.empty()) return regression_metrics(predictions, labels, options);
  return classification_metrics(predictions, labels, options);
}

std::string rows_note(const Sample& sample, std::string_view which) {
  if (sample.complete)
    return note(fmt::format("On all {} {} rows.", grouped(sample.source_rows), which));
  return note(
      fmt::format("On a random sample of {} of the {} {} rows, weighted to stand for them all.",
                  grouped(sample.size()), grouped(sample.source_rows), which));
}

}  // namespace

Dataset dataset_of(const EncodedTable& rows, const Executor& executor) {
  return {{rows.x, rows.y, rows.weights, rows.offsets}, executor};
}

Survey survey(const TrainedModel& model, const EncodedTable& rows, const ReportOptions& options,
              const Executor& executor, double effort) {
  options.validate();
  if (rows.y.absent() && !options.runtime.ranks) return {};
  const Dataset data = dataset_of(rows, executor);
  const Index targets = model.classes.empty() ? model.predictor->outputs() : 1;
  if (rows.x.columns != model.predictor->columns() || rows.y.columns < targets) {
    throw InputError(
        fmt::format("the rows have {} features and {} labels, but the model has {} and {}",
                    rows.x.columns, rows.y.columns, model.predictor->columns(), targets));
  }
  Survey found{take_census(model, data, /*terms=*/true)};
  std::vector<Feature> features = choose_features(model, found.census, options.plot);
  found.sample = take_sample(model, data, found.census, features, effort);
  found.plane = lay_out(model, found.sample, std::move(features));
  found.plane.sparse = rows.x.is_sparse() && model.predictor->columns() > kMostMarginalised;
  return found;
}

Assessment assess(const TrainedModel& model, const Sample& sample,
                  const std::optional<Evaluation>& test, const ReportOptions& options,
                  const Executor& executor) {
  NamedMetrics sets = known_metrics(model, test);
  if (sample.size() == 0) return {html_of(metrics_section(model, sets))};
  const Metrics metrics = test ? test->metrics : metrics_of(model, sample, options.runtime);
  const auto* scores = std::get_if<ClassificationMetrics>(&metrics);
  // A fit on arrays has no metrics of its own, and no fit has an AUC.
  if (sets.empty()) sets = {{sample.complete ? "Train" : "Train, sampled", metrics}};
  if (!test && sample.complete && scores != nullptr)
    std::get<ClassificationMetrics>(sets[0].second).auc = scores->auc;
  const std::string figures =
      scores == nullptr ? residual_galleries(model, sample)
                        : gallery(class_figures(model, sample, executor) +
                                  confusion_figure(model, *scores, !test && !sample.complete));
  return {html_of(metrics_section(model, sets)),
          {scores == nullptr ? "Residuals" : "Predictions",
           rows_note(sample, test ? "test" : "training") + figures}};
}

const char* surface_title(const TrainedModel& model) {
  return model.classes.empty() ? "Fitted surface" : "Decision boundary";
}

Section surface_section(const TrainedModel& model, const Survey& found,
                        const ReportOptions& options) {
  const Plane& plane = found.plane;
  const std::string svg = surface_of(model, plane);
  if (svg.empty()) return {};
  const std::string others = others_caption(model, plane);
  const bool chosen = options.plot.empty() && !others.empty() && plane.features.size() == 2;
  return {surface_title(model),
          gallery(figure_of(chosen ? "The two strongest features" : "Over the rows", svg,
                            plane.legend, surface_caption(model, plane) + others))};
}

Section summary_section(const TrainedModel* model, Facts facts, const ReportOptions& options) {
  // The warning says why a fit did not converge.
  std::erase_if(facts, [](const Fact& fact) { return fact.heading.empty(); });
  if (!options.test_name.empty()) facts.insert(facts.begin(), {"Test data", options.test_name});
  if (!options.data_name.empty()) facts.insert(facts.begin(), {"Data", options.data_name});
  const bool failed = model != nullptr && model->summary && !model->summary->converged();
  return {"Summary", (failed ? "<p class=warn><b>The fit did not converge:</b> " +
                                   escaped(model->summary->reason) + "</p>"
                             : "") +
                         html_of(facts)};
}

std::string title_of(const std::string& title, const ReportOptions& options) {
  return options.data_name.empty() ? title : title + ": " + options.data_name;
}

}  // namespace ogive::html
