// Cross-validation of one model of any family.
#pragma once

#include "engine/workflow/family.h"

namespace ogive {

/// Folds come from the solver's seed, so every model of a table gets the same. `options` are
/// settled.
HeldOut held_out(const TrainingData& data, const TrainOptions& options, Index folds);

}  // namespace ogive
