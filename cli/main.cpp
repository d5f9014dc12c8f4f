#include <ogive/errors.h>

#include <cstdio>
#include <new>
#include <system_error>

#include "cli/command.h"
#include "cli/interruption.h"
#include "cli/memory_watch.h"
#include "cli/progress.h"
#include "cli/world.h"
#include "engine/io/safe_text.h"
#include "engine/runtime/memory_room.h"

namespace ogive::cli {
namespace {

// Reports the error that is being handled.
Status fail(bool silent) {
  const auto say = [&](Status status, const char* message) {
    if (!silent) std::fprintf(stderr, "ogive: %s\n", printable(message).c_str());
    return status;
  };
  try {
    throw;
  } catch (const OptionError& error) {
    return say(Status::bad_usage, error.what());
  } catch (const std::bad_alloc& error) {
    return say(Status::bad_input, message_of(error));
  } catch (const std::system_error& error) {
    return say(Status::bad_input,
               error.code() != std::errc::resource_unavailable_try_again
                   ? error.what()
                   : "there is not enough memory for another thread, or the limit on processes is "
                     "reached; raise the limit, or pass --threads 1");
  } catch (const std::exception& error) {
    return say(Status::bad_input, error.what());
  }
}

Status run(int count, const char* const* words) {
  std::vector<Command> commands = {train_command(),   predict_command(), evaluate_command(),
                                   summary_command(), compare_command(), estimate_command(),
                                   convert_command(), export_command()};
  commands.push_back(completion_command(commands));
  const Command* command = parse(commands, count, words);
  return command != nullptr ? command->run() : Status::done;
}

}  // namespace
}  // namespace ogive::cli

int main(int count, char** words) {
  using namespace ogive::cli;
  handle_signals();
  watch_memory();
  const bool trains = count > 1 && std::string_view(words[1]) == "train";
  const Status status = run_in_world(
      trains, [&] { return run(count, words); }, fail);
  deliver_signal();
  return static_cast<int>(status);
}
