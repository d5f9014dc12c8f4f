// Ctrl-C and SIGTERM during a fit that has a checkpoint.
#pragma once

#include <ogive/train.h>

#include "cli/command.h"

namespace ogive::cli {

void add_checkpoint_arguments(Command& command, TrainOptions& options);

/// `train`, except that with a checkpoint the first signal lets it save, and then throws `Error`.
/// A second signal ends the program at once.
Training train_until_signal(const TrainingData& data, TrainOptions options);

/// Ends the program by the signal that `train_until_signal` put off, if any, as a shell expects.
void deliver_signal();

}  // namespace ogive::cli
