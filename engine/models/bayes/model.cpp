#include <algorithm>
#include <cmath>

#include "engine/models/bayes/model_parts.h"
#include "engine/models/bayes/survey.h"
#include "engine/models/bayes/training.h"
#include "engine/runtime/peers.h"

namespace ogive {
namespace {

bool all_finite(const Vector& values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

void require_updatable(const BayesOptions& options) {
  if (!options.discriminative && !options.auto_shrinkage) return;
  throw OptionError("discriminative and auto-shrinkage need all the rows at once; fit again");
}

}  // namespace

BayesModel::Parts::Parts(BayesState checked) : state(std::move(checked)), product(state) {
  const Vector& statistics = state.statistics;
  const Index shrinkages = state.options.auto_shrinkage ? product.classes() + 1 : 0;
  if (std::ssize(statistics) != product.size() || std::ssize(state.shrinkages) != shrinkages ||
      !std::ranges::all_of(state.shrinkages,
                           [](double share) { return share >= 0 && share <= 1; })) {
    throw InputError("the model's statistics do not agree with its layout");
  }
  if (!all_finite(statistics)) {
    throw InputError("the sums of the values or of their squares overflow; rescale the columns");
  }
  const auto [least, most] = std::ranges::minmax(ConstSpan(statistics).first(product.classes()));
  if (least < 0 || most == 0) throw InputError("the model needs rows of positive weight");
  product.close(statistics, notes);
  if (state.displacement.empty()) return;
  if (product.lay_out_coordinates().size() != state.displacement.size() ||
      !all_finite(state.displacement)) {
    throw InputError("the model's displacement does not agree with its layout");
  }
  product.displace(state.displacement);
  if (!state.held) return;
  notes.push_back(
      {"The conditional likelihood has no optimum in reach, as with separable classes, so a weak "
       "prior about the closed form holds the fit; prior-rows sets a stronger one"});
}

BayesModel::BayesModel(BayesState state) {
  bayes::check_options(state.options, state.layout.columns());
  bayes::check_layout(state);
  parts_ = std::make_shared<const Parts>(std::move(state));
}

const BayesState& BayesModel::state() const { return parts_->state; }
const std::vector<BayesNote>& BayesModel::notes() const { return parts_->notes; }

Vector BayesModel::class_weights() const {
  return {state().statistics.begin(), state().statistics.begin() + class_count()};
}

Vector BayesModel::class_priors() const {
  ClassParameters prior;
  parts_->product.factors().front()->describe(prior);
  for (double& value : prior.log_probabilities) value = std::exp(value);
  return prior.log_probabilities;
}

ClassParameters BayesModel::parameters(Distribution distribution) const {
  const bayes::Factor* factor = parts_->product.find(distribution);
  if (factor == nullptr || factor->columns().size() == 0 ||
      state().options.family == BayesFamily::joint) {
    return {};
  }
  ClassParameters result{.columns = factor->columns().list(), .width = factor->columns().size()};
  factor->describe(result);
  return result;
}

double BayesModel::log_posterior() const {
  double value = 0;
  for (const auto& factor : parts_->product.factors()) {
    value += factor->log_likelihood(factor->posterior(), 0, {});
  }
  return value;
}

double BayesModel::free_parameters() const {
  double count = 0;
  for (const auto& factor : parts_->product.factors()) count += factor->free_parameters();
  return count;
}

std::string_view BayesModel::boundary() const {
  constexpr auto kNames = std::to_array<std::string_view>({"linear", "quadratic", "arbitrary"});
  bayes::Boundary most = bayes::Boundary::linear;
  for (const auto& factor : parts_->product.factors()) most = std::max(most, factor->boundary());
  return kNames.at(static_cast<std::size_t>(most));
}

std::optional<Coefficients> BayesModel::linear_weights(bool centred) const {
  if (boundary() != "linear") return std::nullopt;
  bayes::LinearTerms terms{
      .coefficients = {},
      .first = {0},
      .shares = centred || class_count() == 2 ? class_priors() : Vector(class_count())};
  for (const Index levels : state().layout.levels) {
    terms.first.push_back(terms.first.back() + std::max<Index>(levels, 1));
  }
  const Index width = terms.first.back();
  auto& [weights, intercepts] = terms.coefficients;
  weights.resize(class_count() * width);
  intercepts.resize(class_count());
  for (const auto& factor : parts_->product.factors()) factor->add_weights(terms);
  if (class_count() == 2) {
    for (Index at = 0; at < width; ++at) weights[at] = weights[width + at] - weights[at];
    weights.resize(width);
    intercepts = {intercepts[1] - intercepts[0]};
  }
  if (!all_finite(weights) || !all_finite(intercepts)) return std::nullopt;
  return std::move(terms.coefficients);
}

BayesModel BayesModel::updated(const MatrixView& x, const MatrixView& y,
                               const MatrixView& row_weights, const RuntimeOptions& runtime) const {
  require_updatable(state().options);
  const Executor executor(runtime);
  BayesState next = state();
  Peers(executor).run_together(
      [&] { bayes::add_rows(next, bayes::labelled_rows(x, y, row_weights, executor)); });
  return BayesModel(std::move(next));
}

BayesModel BayesModel::merged(const BayesModel& other) const {
  require_updatable(state().options);
  BayesState next = state();
  bayes::add_state(next, other.state());
  return BayesModel(std::move(next));
}

}  // namespace ogive
