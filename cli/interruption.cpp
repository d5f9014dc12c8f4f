#include "cli/interruption.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <atomic>
#include <csignal>

#include "cli/arguments.h"
#include "cli/progress.h"

namespace ogive::cli {
namespace {

std::atomic<int> received = 0;

void note_signal(int signal) {
  received = signal;
  handle_signals();
}

struct Deferral {
  Deferral() { handle_signals(note_signal); }
  Deferral(const Deferral&) = delete;
  Deferral& operator=(const Deferral&) = delete;
  ~Deferral() { handle_signals(); }
};

}  // namespace

void add_checkpoint_arguments(Command& command, TrainOptions& options) {
  Argument file =
      argument_for("checkpoint", "Save progress in this file, and resume from it if it exists",
                   options.checkpoint);
  file.placeholder = "FILE";
  Argument seconds =
      argument_for("checkpoint-seconds", "Least time between saves; the default is 10",
                   options.checkpoint_seconds);
  file.group = seconds.group = "Solver";
  command.arguments.insert(command.arguments.end(), {file, seconds});
}

Training train_until_signal(const TrainingData& data, TrainOptions options) {
  if (options.checkpoint.empty()) return train(data, options);
  options.solver.runtime.should_stop = [] { return received != 0; };
  const Deferral deferral;
  try {
    Training training = train(data, options);
    if (received == 0 && training.model.summary.value_or(Summary{}).stop != Stop::cancelled) {
      return training;
    }
  } catch (const Cancelled&) {  // The same, before there was a model.
  }
  throw Error(fmt::format("interrupted; the same command resumes from {}", options.checkpoint));
}

void deliver_signal() {
  if (received != 0) std::raise(received);
}

}  // namespace ogive::cli
