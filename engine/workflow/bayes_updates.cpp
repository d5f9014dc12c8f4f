#include "engine/workflow/bayes_updates.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>

namespace ogive {
namespace {

const BayesModel& bayes_of(const TrainedModel& model) {
  if (model.predictor->bayes() != nullptr) return *model.predictor->bayes();
  throw OptionError(
      fmt::format("only a Bayes model can take more rows, and this one is {}; fit "
                  "again, with it as the warm start",
                  model.options.model));
}

// The summary and the metrics were of the earlier rows, and are left behind.
TrainedModel with_parameters(const TrainedModel& model, BayesModel parameters) {
  return {.options = model.options,
          .predictor = trained_model(std::move(parameters)).predictor,
          .encoder = model.encoder,
          .classes = model.classes};
}

bool same_terms(const TrainedModel& first, const TrainedModel& second) {
  if (!first.encoder || !second.encoder) return !first.encoder && !second.encoder;
  const auto same_column = [&](const TermBlock& one, const TermBlock& other) {
    return one.source < 0 || first.encoder->encoding().columns[one.source].levels ==
                                 second.encoder->encoding().columns[other.source].levels;
  };
  return first.term_names() == second.term_names() &&
         first.encoder->encoding().feature_indices == second.encoder->encoding().feature_indices &&
         std::ranges::equal(first.encoder->blocks(), second.encoder->blocks(), same_column);
}

// The model with 0, 1, ... as its classes, which is what encoded labels are.
BayesModel by_position(const BayesModel& model) {
  BayesState state = model.state();
  double position = 0;
  for (double& label : state.options.classes) label = position++;
  return state.options.classes == model.classes() ? model : BayesModel(std::move(state));
}

}  // namespace

TrainedModel updated(const TrainedModel& model, const EncodedTable& rows,
                     const RuntimeOptions& runtime) {
  if (!rows.offsets.absent()) throw OptionError("a Bayes model takes no offsets");
  return with_parameters(
      model, by_position(bayes_of(model)).updated(rows.x, rows.y, rows.weights, runtime));
}

TrainedModel merged(const TrainedModel& first, const TrainedModel& second) {
  const BayesModel one = by_position(bayes_of(first));
  const BayesModel other = by_position(bayes_of(second));
  if (first.classes != second.classes || !same_terms(first, second)) {
    throw InputError("models can be merged only if they have the same classes, terms and levels");
  }
  return with_parameters(first, one.merged(other));
}

}  // namespace ogive
