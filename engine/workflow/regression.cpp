#include "engine/workflow/regression.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include "engine/io/json.h"
#include "engine/workflow/explanation.h"

namespace ogive {
namespace {

Form regression_form(const ModelOptions& options) {
  const bool free = options.prior == PriorKind::none || options.prior == PriorKind::firth;
  return free ? Form::baseline : Form::one_hot;
}

Json save_coefficients(const Predictor& predictor) {
  const Coefficients& coefficients = *predictor.coefficients();
  Json parameters = Json::object();
  parameters["columns"] = coefficients.columns();
  parameters["intercepts"] = pack_numbers(coefficients.intercepts);
  parameters["weights"] = pack_rows(coefficients.weights, coefficients.outputs());
  return parameters;
}

}  // namespace

Family regression_family() {
  Family family;
  family.options = {
      "prior",    "kappa",  "C",     "l1-ratio", "standardize", "intercept", "intercept-strength",
      "strength", "lower",  "upper", "cv",       "path",        "c-values",  "c-count",
      "c-span",   "errors", "level"};
  family.form = regression_form;
  family.describe_prior = describe_regression_prior;
  family.save = save_coefficients;
  return family;
}

Coefficients load_coefficients(const Json& parameters) {
  const Json& rows = parameters.at("weights");
  Coefficients coefficients{read_rows(rows), read_numbers(parameters.at("intercepts"))};
  const Index columns = read_count(parameters.at("columns"));
  if (std::ssize(rows) != coefficients.outputs() || columns != coefficients.columns()) {
    throw InputError(fmt::format("it claims {} x {} weights, but holds {} in {} rows",
                                 coefficients.outputs(), columns, coefficients.weights.size(),
                                 rows.size()));
  }
  return coefficients;
}

FitOptions with_idle_prior(FitOptions options, const TrainingData& data) {
  options.prior = GaussianPrior{};
  options.strengths.assign(data.encoder.width(), 0);
  if (const Index classes = std::ssize(data.classes); classes > 2 && !options.reference_class) {
    options.reference_class = classes - 1;
  }
  return options;
}

void add_diagnosis(const TrainingData& data, Training& training) {
  TrainedModel named = training.model;
  named.encoder = data.encoder;
  name_separating_columns(named);
  training.model.summary = named.summary;
  const Notes notes = diagnosis_notes(named);
  training.notes.insert(training.notes.end(), notes.begin(), notes.end());
  if (errors_of(named) != nullptr && training.held_out.size() > 1) {
    training.notes.emplace_back("the errors take C as given, though cross-validation chose it");
  }
}

PathOptions c_range(const TrainOptions& options, bool for_folds) {
  const std::optional<double> c = given_c(options.model);
  if (for_folds && (c || options.model.prior == PriorKind::none)) {
    return {.c_values = {c.value_or(1)}};
  }
  return {.c_values = options.tuning.c_values,
          .count = options.tuning.c_count.value_or(PathOptions{}.count),
          .span = options.tuning.c_span};
}

}  // namespace ogive
