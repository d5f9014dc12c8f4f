#include <fmt/core.h>

#include "engine/workflow/regression.h"

namespace ogive {
namespace {

constexpr std::string_view kLogisticName = "logistic";

class LogisticPredictor final : public Predictor {
 public:
  explicit LogisticPredictor(LogisticModel model) : model_(std::move(model)) {}

  [[nodiscard]] Index columns() const override { return model_.coefficients().columns(); }
  [[nodiscard]] Index outputs() const override { return model_.class_count(); }
  [[nodiscard]] const Coefficients* coefficients() const override { return &model_.coefficients(); }

  void predict(const MatrixView& x, OutputView out, const PredictOptions& options) const override {
    model_.write_probabilities(x, out, options);
  }
  void predict_logarithms(const MatrixView& x, OutputView out,
                          const PredictOptions& options) const override {
    model_.write_log_probabilities(x, out, options);
  }

 private:
  LogisticModel model_;
};

}  // namespace

Family logistic_family() {
  Family family = regression_family();
  family.name = kLogisticName;
  family.classifies = true;
  family.options.insert(family.options.end(), {"reference-class", "class-weight", "balance-classes",
                                               "fractional-labels"});
  family.settle = [](const TrainOptions& options) {
    return settle_prior(options, PriorKind::gaussian);
  };
  family.fit = [](const TrainingData& data, const TrainOptions& options) {
    return fit_regression<LogisticPredictor>(data, options, fit_logistic, logistic_path,
                                             cross_validate_logistic);
  };
  family.load = [](const nlohmann::ordered_json& parameters) -> std::shared_ptr<const Predictor> {
    return std::make_shared<LogisticPredictor>(LogisticModel(load_coefficients(parameters)));
  };
  return family;
}

TrainedModel trained_model(LogisticModel model, const FitOptions& options,
                           std::optional<Summary> summary) {
  TrainedModel result{.summary = std::move(summary)};
  for (const double label : model.classes()) result.classes.push_back(fmt::format("{}", label));
  result.options = named_options(options, GaussianPrior{}, result.classes);
  result.options.model = kLogisticName;
  result.predictor = std::make_shared<LogisticPredictor>(std::move(model));
  return result;
}

}  // namespace ogive
