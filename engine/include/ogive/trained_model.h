// A model of any family, together with all that is needed to use it and to say how it came about.
#pragma once

#include <ogive/bayes.h>
#include <ogive/encoder.h>
#include <ogive/fit.h>
#include <ogive/metrics.h>
#include <ogive/model_options.h>

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ogive {

/// A fitted model of any family, on encoded rows. Safe from many threads.
class Predictor {
 public:
  virtual ~Predictor() = default;

  /// The width of the rows that it takes.
  [[nodiscard]] virtual Index columns() const = 0;
  /// The number of classes, or of targets.
  [[nodiscard]] virtual Index outputs() const = 0;
  /// Each class's probability, or each target's value.
  virtual void predict(const MatrixView& x, OutputView out,
                       const PredictOptions& options) const = 0;
  /// Each class's log-probability. Throws `OptionError` for a regression.
  virtual void predict_logarithms(const MatrixView& x, OutputView out,
                                  const PredictOptions& options) const;
  /// Null unless the scores are linear in the features.
  [[nodiscard]] virtual const Coefficients* coefficients() const { return nullptr; }
  /// Null unless it is a Bayes classifier.
  [[nodiscard]] virtual const BayesModel* bayes() const { return nullptr; }
};

using Metrics = std::variant<ClassificationMetrics, RegressionMetrics>;

/// Cheap to copy, apart from the names.
struct TrainedModel {
  /// The family, the prior and so on, with every default filled in.
  ModelOptions options = {};
  std::shared_ptr<const Predictor> predictor = {};
  /// Unset for a model that was fitted on an array.
  std::optional<Encoder> encoder = {};
  /// Empty for a regression.
  std::vector<std::string> classes = {};
  /// Unset for a model that was built from given weights.
  std::optional<Summary> summary = {};
  std::optional<Metrics> training_metrics = {};

  /// One for each of the predictor's columns. An array's are "1", "2", and so on.
  [[nodiscard]] std::vector<std::string> term_names() const;
  /// The classes, or the names of the targets.
  [[nodiscard]] std::vector<std::string> output_names() const;
  /// A phrase such as "Gaussian, C = 1, per standard deviation".
  [[nodiscard]] std::string describe_prior() const;
  /// Throws `InputError` if the parts do not fit together.
  void validate() const;
};

/// A model that was fitted on an array, or built from given weights, ready to be saved. The classes
/// are named by their numbers, and may be renamed.
TrainedModel trained_model(LogisticModel model, const FitOptions& options = {},
                           std::optional<Summary> summary = {});
TrainedModel trained_model(LinearModel model, const FitOptions& options = {},
                           std::optional<Summary> summary = {});
TrainedModel trained_model(BayesModel model, std::optional<Summary> summary = {});

}  // namespace ogive
