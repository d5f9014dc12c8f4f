// Training that saves its progress, and resumes from what an earlier run saved.
#pragma once

#include "engine/workflow/family.h"

namespace ogive {

/// `family.fit`, with `options.checkpoint`. The options are settled. Only the first rank reads or
/// writes the file. Throws `InputError` if it came from other data or options.
Training fit_with_checkpoint(const Family& family, const TrainingData& data, TrainOptions options);

}  // namespace ogive
