// Cross-validation of one model of any family.
#pragma once

#include "engine/workflow/family.h"

namespace ogive {

/// Folds come from the solver's seed, so every model of a table gets the same. `options` are
/// settled. `on_fold` sees each fold's model, and rows in which only that fold has weight.
HeldOut held_out(const TrainingData& data, const TrainOptions& options, Index folds,
                 const std::function<void(const TrainedModel&, const EncodedTable&)>& on_fold = {});

}  // namespace ogive
