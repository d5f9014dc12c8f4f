#include "engine/workflow/regression.h"

namespace ogive {
namespace {

constexpr std::string_view kLinearName = "linear";

class LinearPredictor final : public Predictor {
 public:
  explicit LinearPredictor(LinearModel model) : model_(std::move(model)) {}

  [[nodiscard]] Index columns() const override { return model_.coefficients().columns(); }
  [[nodiscard]] Index outputs() const override { return model_.coefficients().outputs(); }
  [[nodiscard]] const Coefficients* coefficients() const override { return &model_.coefficients(); }

  void predict(const MatrixView& x, OutputView out, const PredictOptions& options) const override {
    model_.predict(x, out, options);
  }

 private:
  LinearModel model_;
};

}  // namespace

Family linear_family() {
  Family family = regression_family();
  family.name = kLinearName;
  family.settle = [](const TrainOptions& options) {
    return settle_prior(options, PriorKind::none);
  };
  family.fit = [](const TrainingData& data, const TrainOptions& options) {
    return fit_regression<LinearPredictor>(data, options, fit_linear, linear_path,
                                           cross_validate_linear);
  };
  family.load = [](const nlohmann::ordered_json& parameters) -> std::shared_ptr<const Predictor> {
    return std::make_shared<LinearPredictor>(LinearModel(load_coefficients(parameters)));
  };
  return family;
}

TrainedModel trained_model(LinearModel model, const FitOptions& options,
                           std::optional<Summary> summary) {
  TrainedModel result{.options = named_options(options, NoPrior{}, {}),
                      .predictor = std::make_shared<LinearPredictor>(std::move(model)),
                      .summary = std::move(summary)};
  result.options.model = kLinearName;
  return result;
}

}  // namespace ogive
