#include "engine/workflow/regression.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include "engine/io/json.h"

namespace ogive {
namespace {

Form regression_form(const ModelOptions& options) {
  return options.prior == PriorKind::none ? Form::baseline : Form::one_hot;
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
      "prior",    "kappa", "C",     "l1-ratio", "standardize", "intercept", "intercept-strength",
      "strength", "lower", "upper", "cv",       "path",        "c-values",  "c-count",
      "c-span"};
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
