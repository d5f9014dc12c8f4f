#include "engine/report/model_traits.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/report/text_grid.h"

namespace ogive {

std::string assumptions_of(const TrainedModel& model) {
  const BayesModel* bayes = model.predictor->bayes();
  if (bayes == nullptr) {
    return model.classes.empty() ? "the mean is linear in the terms"
                                 : "the log-odds are linear in the terms";
  }
  const BayesOptions& options = bayes->state().options;
  if (options.family == BayesFamily::joint) return "only that the columns are discrete";
  if (options.family == BayesFamily::naive) return "columns are independent within a class";
  const bool full = options.covariance == Covariance::full;
  const char* spread =
      full ? (options.shared ? "one covariance for all classes" : "a covariance for each class")
           : (options.shared ? "independent, with the same variances in all classes"
                             : "independent, with variances for each class");
  const bool mixed = std::ranges::count(bayes->state().layout.distributions,
                                        Distribution::gaussian) < bayes->columns();
  return fmt::format("Gaussian, {}{}", spread, mixed ? "; other columns independent" : "");
}

double free_parameters(const TrainedModel& model) {
  if (const BayesModel* bayes = model.predictor->bayes()) return bayes->free_parameters();
  Index terms = model.predictor->columns() + (model.options.intercept ? 1 : 0);
  if (model.encoder && model.encoder->encoding().form == Form::one_hot) {
    const Index categories =
        std::ranges::count(model.encoder->blocks(), ColumnKind::category, &TermBlock::kind);
    terms -= model.options.intercept ? categories : std::max<Index>(categories - 1, 0);
  }
  return static_cast<double>(terms *
                             (model.predictor->outputs() - (model.classes.empty() ? 0 : 1)));
}

std::string boundary_of(const TrainedModel& model) {
  const BayesModel* bayes = model.predictor->bayes();
  return std::string(bayes != nullptr ? bayes->boundary() : "linear");
}

std::string count_text(double count) {
  return count < 1e12 ? grouped(static_cast<Index>(count)) : fmt::format("{:.1e}", count);
}

std::vector<std::string> level_terms(const TrainedModel& model, const std::vector<Index>& columns) {
  const std::vector<std::string> names = model.term_names();
  const BayesState& state = model.predictor->bayes()->state();
  std::vector<const std::vector<std::string>*> known(names.size());
  for (const TermBlock& block :
       model.encoder ? model.encoder->blocks() : std::vector<TermBlock>()) {
    if (block.kind == ColumnKind::category)
      known[block.first] = &model.encoder->encoding().columns[block.source].levels;
  }
  std::vector<std::string> terms;
  for (const Index column : columns) {
    const auto add_level = [&](Index level) {
      const bool named = known[column] != nullptr && level < std::ssize(*known[column]);
      terms.push_back(fmt::format("{}={}", names[column],
                                  named ? (*known[column])[level] : std::to_string(level)));
    };
    const bool bernoulli = state.layout.distributions[column] == Distribution::bernoulli;
    if (state.layout.levels[column] > 0) {
      for (Index level = 0; level < state.layout.levels[column]; ++level) add_level(level);
    } else if (known[column] != nullptr) {
      add_level(1);
    } else if (bernoulli && state.options.binarize) {
      terms.push_back(fmt::format("{}>{}", names[column], *state.options.binarize));
    } else {
      terms.push_back(names[column]);
    }
  }
  return terms;
}

std::optional<NamedWeights> named_weights(const TrainedModel& model) {
  const BayesModel* bayes = model.predictor->bayes();
  if (bayes == nullptr) {
    const Coefficients* coefficients = model.predictor->coefficients();
    if (coefficients == nullptr) return std::nullopt;
    return NamedWeights{*coefficients, model.term_names()};
  }
  std::optional<Coefficients> weights = bayes->linear_weights();
  if (!weights) return std::nullopt;
  std::vector<Index> columns(bayes->columns());
  std::iota(columns.begin(), columns.end(), 0);
  return NamedWeights{std::move(*weights), level_terms(model, columns)};
}

}  // namespace ogive
