#include <fmt/core.h>
#include <ogive/predict.h>

#include <cmath>

#include "engine/report/sections.h"
#include "engine/report/text_grid.h"
#include "engine/workflow/regression_prior.h"

namespace ogive {
namespace {

// As many as fit on a wide terminal.
constexpr std::size_t kMostConfusionClasses = 30;

void add_regression_rows(const std::string& name, const RegressionMetrics& metrics,
                         const Texts& targets, std::vector<Texts>& rows) {
  const std::string count = grouped(metrics.rows);
  rows.push_back({name, count, figure(metrics.mse), fraction(metrics.r2)});
  if (targets.size() == 1 || metrics.target_mse.size() != targets.size() ||
      metrics.target_r2.size() != targets.size()) {
    return;
  }
  for (std::size_t at = 0; at < targets.size(); ++at) {
    rows.push_back({"  " + targets[at], count, figure(metrics.target_mse[at]),
                    fraction(metrics.target_r2[at])});
  }
}

}  // namespace

double loss_of(const Metrics& metrics) {
  const auto* regression = std::get_if<RegressionMetrics>(&metrics);
  return regression != nullptr ? regression->mse : std::get<ClassificationMetrics>(metrics).nll;
}

std::string loss_name(const TrainedModel& model) { return model.classes.empty() ? "MSE" : "NLL"; }

Index rows_of(const Metrics& metrics) {
  return std::visit([](const auto& which) { return which.rows; }, metrics);
}

Evaluation evaluate_training(const Training& training, const EncodedTable& rows,
                             const RuntimeOptions& runtime) {
  Evaluation evaluation{evaluate(training.model, rows, runtime), rows.notes};
  for (const TrainedModel& model : training.path) {
    evaluation.along_path.push_back(evaluate(model, rows, runtime, /*detailed=*/false));
  }
  return evaluation;
}

NamedMetrics known_metrics(const TrainedModel& model, const std::optional<Evaluation>& test) {
  NamedMetrics sets;
  if (model.training_metrics) sets.emplace_back("Train", *model.training_metrics);
  if (test) sets.emplace_back("Test", test->metrics);
  return sets;
}

Grid metrics_section(const TrainedModel& model, const NamedMetrics& sets) {
  if (sets.empty()) return {};
  std::vector<Texts> rows = {model.classes.empty() ? Texts{"", "Rows", "MSE", "R2"}
                                                   : Texts{"", "Rows", "Accuracy", "Mean NLL"}};
  for (const auto& [name, metrics] : sets) {
    if (const auto* regression = std::get_if<RegressionMetrics>(&metrics)) {
      add_regression_rows(name, *regression, model.output_names(), rows);
      continue;
    }
    const auto& scores = std::get<ClassificationMetrics>(metrics);
    rows.push_back({name, grouped(scores.rows), fraction(scores.accuracy), figure(scores.nll)});
    if (scores.auc) {
      rows.front().resize(rows.back().size() + 1, "AUC");
      rows.back().push_back(fraction(scores.auc));
    }
  }
  return {.rows = rows};
}

Grid confusion_section(const TrainedModel& model, const Metrics& metrics) {
  const auto* scores = std::get_if<ClassificationMetrics>(&metrics);
  if (scores == nullptr || scores->confusion.empty()) return {};
  if (model.classes.size() > kMostConfusionClasses) {
    return {.footnote = "The confusion matrix is too wide to show; --json lists it."};
  }
  std::vector<Texts> rows = {{"Actual \\ predicted"}};
  auto weight = scores->confusion.begin();
  for (const std::string& name : model.classes) {
    rows.front().push_back(name);
    Texts& row = rows.emplace_back(Texts{name});
    for (; row.size() <= model.classes.size(); ++weight) {
      const bool whole = *weight == std::floor(*weight) && *weight < 1e15;
      row.push_back(whole ? grouped(static_cast<Index>(*weight)) : figure(*weight));
    }
  }
  return {.rows = rows};
}

Grid held_out_section(const Training& training) {
  if (training.held_out.empty()) return {};
  std::vector<Texts> rows = {{"C", "Held-out " + loss_name(training.model), "Std. error"}};
  if (training.held_out.front().accuracy) rows.front().emplace_back("Accuracy");
  Texts remarks = {""};
  for (const HeldOut& tried : training.held_out) {
    rows.push_back({figure(tried.c), figure(tried.loss), figure(tried.standard_error)});
    if (tried.accuracy) rows.back().push_back(fraction(tried.accuracy));
    remarks.emplace_back(tried.converged ? "" : "(not converged)");
  }
  for (Texts& row : rows) {
    if (!training.held_out.front().c) row.front().clear();
  }
  if (training.held_out.size() > 1) remarks[training.chosen + 1].insert(0, "<- chosen ");
  for (std::string& remark : remarks) remark.erase(remark.find_last_not_of(' ') + 1);
  return {fmt::format("Cross-validation, {} folds", training.folds), rows, remarks};
}

Grid path_section(const Training& training, const std::optional<Evaluation>& test) {
  if (training.path.empty()) return {};
  const std::string loss = loss_name(training.model);
  const bool tested = test && test->along_path.size() == training.path.size();
  std::vector<Texts> rows = {{"C", "Non-zero weights", "Train " + loss}};
  if (tested) rows.front().push_back("Test " + loss);
  Texts remarks = {""};
  for (const TrainedModel& model : training.path) {
    rows.push_back({figure(given_c(model.options)), grouped(nonzero_weights(model)),
                    model.training_metrics ? figure(loss_of(*model.training_metrics)) : "-"});
    if (tested) rows.back().push_back(figure(loss_of(test->along_path[remarks.size() - 1])));
    remarks.emplace_back(model.summary && model.summary->converged() ? "" : "(not converged)");
  }
  return {"Regularization path", rows, remarks};
}

}  // namespace ogive
