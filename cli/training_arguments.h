// The arguments that say what to fit, which `train` and `compare` share.
#pragma once

#include <ogive/stream.h>

#include "cli/command.h"

namespace ogive::cli {

struct TrainingArguments {
  std::vector<std::string> data;
  std::optional<std::string> warm_start;
  TrainOptions options;
  ReadOptions reading;
  bool json = false;

  /// Declares the arguments, apart from `options.tuning`. They point into this.
  void add_to(Command& command);
  /// Completes and checks the options, without reading any file.
  void settle();
  [[nodiscard]] StoredTable store() const;
  /// Loads the warm start, and reads and encodes the data.
  TrainingData read();
};

}  // namespace ogive::cli
