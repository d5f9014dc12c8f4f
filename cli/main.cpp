#include <ogive/errors.h>

#include <cstdio>
#include <new>

#include "cli/command.h"
#include "cli/progress.h"
#include "engine/io/safe_text.h"

namespace ogive::cli {
namespace {

Status fail(Status status, const char* message) {
  std::fprintf(stderr, "ogive: %s\n", printable(message).c_str());
  return status;
}

Status run(int count, const char* const* words) {
  try {
    handle_signals();
    const std::vector<Command> commands = {train_command(),    predict_command(),
                                           evaluate_command(), compare_command(),
                                           estimate_command(), export_command()};
    const Command* command = parse(commands, count, words);
    return command != nullptr ? command->run() : Status::done;
  } catch (const OptionError& error) {
    return fail(Status::bad_usage, error.what());
  } catch (const std::bad_alloc&) {
    return fail(Status::bad_input, "there is not enough memory for this data and model");
  } catch (const std::exception& error) {
    return fail(Status::bad_input, error.what());
  }
}

}  // namespace
}  // namespace ogive::cli

int main(int count, char** words) { return static_cast<int>(ogive::cli::run(count, words)); }
