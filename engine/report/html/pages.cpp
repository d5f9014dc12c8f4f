#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/html_report.h>
#include <ogive/predict.h>

#include <algorithm>
#include <cctype>

#include "engine/io/output_file.h"
#include "engine/report/html/page_sections.h"
#include "engine/report/inference_sections.h"
#include "engine/report/sections.h"
#include "engine/workflow/family.h"

namespace ogive {
namespace {

using namespace html;

// Stored features times outputs, and weights, up to which a path takes a fraction of a second.
constexpr double kCheapEntries = 2e6;
constexpr Index kCheapWeights = 500;
constexpr Index kCheapFits = 20;
constexpr Index kCheapIterations = 100;

std::string family_title(const TrainedModel& model) {
  if (const BayesModel* bayes = model.predictor->bayes()) {
    const BayesFamily family = bayes->state().options.family;
    return family == BayesFamily::naive      ? "Naive Bayes"
           : family == BayesFamily::gaussian ? "Gaussian Bayes"
                                             : "Bayes classifier";
  }
  return model.classes.empty() ? "Linear regression" : "Logistic regression";
}

std::string model_page(const Training& training, const EncodedTable& rows,
                       const ReportOptions& options, const std::optional<Evaluation>& test,
                       Facts facts) {
  const TrainedModel& model = training.model;
  const Executor executor(options.runtime);
  const Survey found = survey(model, rows, options, executor);
  const Assessment assessed = assess(model, found.sample, test, options, executor);
  const bool tuned = training.held_out.size() > 1;
  const std::string folds = html_of(held_out_section(training));
  return page(
      title_of(family_title(model), options),
      {summary_section(&model, std::move(facts), options),
       {"Metrics", assessed.metrics_table + html_of(goodness_grid(model)) + (tuned ? "" : folds)},
       {"Coefficients", coefficient_tables(model, found.census)},
       {"Class parameters", html_of(bayes_section(model))},
       assessed.predictions,
       surface_section(model, found, options),
       {"Convergence", convergence_gallery(model)},
       {"Regularization path",
        path_gallery(training, test, found.census) +
            folded("As tables", html_of(path_section(training, test)) + (tuned ? folds : ""))}});
}

}  // namespace

void ReportOptions::validate() const {
  if (plot.size() > 2)
    throw OptionError(fmt::format("--plot takes one or two features, not {}", plot.size()));
}

void ReportOptions::validate(const Encoder& encoder) const {
  validate();
  find_features(encoder, plot);
}

std::string training_html(const Training& training, const EncodedTable& rows,
                          const ReportOptions& options, const std::optional<Evaluation>& test) {
  return model_page(training, rows, options, test, training_facts(training, test));
}

std::string evaluation_html(const TrainedModel& model, const Evaluation& evaluation,
                            const EncodedTable& rows, const ReportOptions& options) {
  Facts facts = evaluation_facts(model, evaluation.notes);
  for (Fact& fact : inference_facts(model)) facts.push_back(std::move(fact));
  return model_page({model}, rows, options, evaluation, std::move(facts));
}

bool add_cheap_path(Training& training, const TrainingData& data, TrainOptions options) {
  const TrainedModel& model = training.model;
  const PriorKind prior = model.options.prior.value_or(PriorKind::none);
  if (!training.path.empty() || prior == PriorKind::none || prior == PriorKind::firth) return false;
  const RuntimeOptions runtime = options.solver.runtime;
  const Executor executor(runtime);
  const DataShape shape = dataset_of(data.rows, executor).shape();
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

void check_report_path(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& letter : extension)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  std::error_code absent;
  if (extension != ".html" && extension != ".htm" &&
      std::filesystem::is_regular_file(path, absent) &&
      std::filesystem::file_size(path, absent) > 0) {
    throw OptionError(fmt::format(
        "the report would overwrite {}, whose name does not end in .html; choose another name",
        path));
  }
}

void save_report(std::string_view html, const std::string& path) {
  check_report_path(path);
  OutputFile file(path);
  file.write(html);
  file.commit();
}

}  // namespace ogive
