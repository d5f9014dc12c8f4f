#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/workflow/bad_values.h"
#include "engine/workflow/bayes_columns.h"
#include "engine/workflow/bayes_state_json.h"
#include "engine/workflow/held_out.h"

namespace ogive {
namespace {

class BayesPredictor final : public Predictor {
 public:
  explicit BayesPredictor(BayesModel model) : model_(std::move(model)) {
    const BayesState& state = model_.state();
    const bool on_features =
        !state.options.binarize && std::ranges::count(state.layout.levels, 0) == model_.columns();
    if (on_features && model_.class_count() > 1) weights_ = model_.linear_weights();
  }

  [[nodiscard]] Index columns() const override { return model_.columns(); }
  [[nodiscard]] Index outputs() const override { return model_.class_count(); }
  [[nodiscard]] const Coefficients* coefficients() const override {
    return weights_ ? &*weights_ : nullptr;
  }
  [[nodiscard]] const BayesModel* bayes() const override { return &model_; }

  void predict(const MatrixView& x, OutputView out, const PredictOptions& options) const override {
    model_.write_probabilities(x, out, without_offsets(options));
  }
  void predict_logarithms(const MatrixView& x, OutputView out,
                          const PredictOptions& options) const override {
    model_.write_log_probabilities(x, out, without_offsets(options));
  }

 private:
  static const RuntimeOptions& without_offsets(const PredictOptions& options) {
    if (!options.offsets.absent()) throw OptionError("a Bayes model takes no offsets");
    return options.runtime;
  }

  BayesModel model_;
  std::optional<Coefficients> weights_;
};

ModelOptions settle(const TrainOptions& options) {
  const ModelOptions& model = options.model;
  const auto refuse_if = [&](bool given, std::string_view flag) {
    if (given) throw OptionError(fmt::format("{} does not apply to --model {}", flag, model.model));
  };
  refuse_if(!options.roles.offsets.empty(), "--offset");
  refuse_if(options.roles.cluster.has_value(), "--cluster");
  refuse_if(options.warm_start.has_value(), "--warm-start");
  if (options.tuning.folds.value_or(2) < 2) throw OptionError("--cv needs at least 2 folds");
  if (std::ranges::any_of(model.class_priors,
                          [](const NamedValue& prior) { return prior.value < 0; })) {
    throw OptionError("--class-prior must not be negative");
  }
  // The checks that need no data are those of a model with no columns.
  BayesState empty;
  empty.options = model.bayes;
  empty.statistics = {1};
  empty.options.family = from_name<BayesFamily>("model", model.model);
  empty.options.classes = {0};
  if (model.smoothing) empty.options.smoothing = {*model.smoothing};
  if (model.bayes.auto_shrinkage) empty.shrinkages = {0, 0};
  const BayesModel checked(std::move(empty));
  return model;
}

Training fit(const TrainingData& data, const TrainOptions& options) {
  const EncodedTable& rows = data.rows;
  const Peers peers(options.solver.runtime);
  const BayesOptions chosen = bayes_options_for(data, options.model, peers);
  const Index first_row = peers.first_of(rows.x.rows);
  Training training;
  try {
    auto [model, summary] = fit_bayes(rows.x, rows.y, chosen, rows.weights, options.solver);
    if (std::isnan(summary.objective)) summary.objective = -model.log_posterior();
    training.notes = bayes_notes(model, data);
    training.model = {.options = options.model,
                      .predictor = std::make_shared<BayesPredictor>(std::move(model)),
                      .summary = std::move(summary)};
  } catch (BadValue& error) {
    error.row -= first_row;
    refuse_value(error, data.places, data.encoder, rows);
  }
  if (options.tuning.folds) {
    training.folds = *options.tuning.folds;
    training.held_out = {held_out(data, options, training.folds)};
  }
  return training;
}

std::string describe_prior(const ModelOptions& options) {
  const BayesOptions& bayes = options.bayes;
  std::vector<std::string> parts = {options.class_priors.empty() ? "class priors from the data"
                                                                 : "class priors given"};
  if (options.model != name_of(BayesFamily::gaussian) || options.smoothing) {
    parts.push_back(fmt::format("counts smoothed by {}", options.smoothing.value_or(1)));
  }
  if (bayes.prior_rows > 0)
    parts.push_back(fmt::format("{} rows' worth on the covariance", bayes.prior_rows));
  if (bayes.shrinkage > 0)
    parts.push_back(
        fmt::format("shrinkage {} towards {}", bayes.shrinkage, name_of(bayes.shrink_target)));
  if (bayes.auto_shrinkage) parts.emplace_back("Ledoit-Wolf shrinkage");
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

Family bayes_family(BayesFamily which) {
  Family family{
      .name = name_of(which), .classifies = true, .options = {"smoothing", "class-prior", "cv"}};
  if (which != BayesFamily::joint) {
    family.options.insert(family.options.end(),
                          {"distribution", "binarize", "shared", "pool-by-priors", "variance-floor",
                           "prior-rows", "shrinkage", "shrink-target", "discriminative"});
  }
  if (which == BayesFamily::gaussian)
    family.options.insert(family.options.end(), {"covariance", "auto-shrinkage"});
  family.settle = settle;
  family.form = [](const ModelOptions& /*options*/) { return Form::codes; };
  family.fit = fit;
  family.describe_prior = describe_prior;
  family.save = [](const Predictor& predictor) {
    return save_bayes_state(predictor.bayes()->state());
  };
  family.load = [](const Json& parameters) -> std::shared_ptr<const Predictor> {
    return std::make_shared<BayesPredictor>(BayesModel(load_bayes_state(parameters)));
  };
  return family;
}

TrainedModel trained_model(BayesModel model, std::optional<Summary> summary) {
  TrainedModel result{.summary = std::move(summary)};
  const BayesOptions& options = model.state().options;
  for (const double label : model.classes()) result.classes.push_back(fmt::format("{}", label));
  result.options.model = name_of(options.family);
  result.options.bayes = options;
  if (options.smoothing.size() == 1) result.options.smoothing = options.smoothing[0];
  for (std::size_t k = 0; k < options.class_priors.size(); ++k) {
    result.options.class_priors.push_back({result.classes[k], options.class_priors[k]});
  }
  result.predictor = std::make_shared<BayesPredictor>(std::move(model));
  return result;
}

}  // namespace ogive
