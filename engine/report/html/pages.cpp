#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/html_report.h>

#include "engine/report/html/page_sections.h"
#include "engine/report/inference_sections.h"
#include "engine/report/sections.h"

namespace ogive {
namespace {

using namespace html;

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

}  // namespace ogive
