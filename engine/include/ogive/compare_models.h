// Every model that suits a table, on the same folds.
#pragma once

#include <ogive/stream.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ogive {

struct ModelRun {
  /// As it would be typed after `--model`, such as "gaussian-bayes --shared".
  std::string name = {};
  /// The fit to all rows. Unset where the model does not suit the data; `refusal` then says why.
  std::optional<TrainedModel> model = {};
  std::string refusal = {};
  HeldOut held_out = {};
};

struct ModelComparison {
  std::vector<ModelRun> runs = {};
  Index folds = 0;
  /// From the reader and the encoder, for the first model that suits.
  Notes notes = {};
};

/// Sees each model with all the rows that it was fitted to, and then each fold's model with rows in
/// which only that fold has weight.
using ModelObserver = std::function<void(const std::string& name, const TrainedModel& model,
                                         const EncodedTable& rows, bool fold)>;

/// Compares the classifiers, or the regressions if `options` names one. Each option goes to the
/// models that take it, and `options.tuning.folds` defaults to 5. Throws what the first model does.
/// `check` sees the first model's encoder before any fit.
ModelComparison compare_models(const StoredTable& table, const TrainOptions& options,
                               const ModelObserver& observe = {},
                               const std::function<void(const Encoder&)>& check = {});

}  // namespace ogive
