// A command, declared apart from the library that parses it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ogive::cli {

enum class Status : std::uint8_t { done, bad_input, bad_usage, not_converged };

struct Argument {
  enum class Kind : std::uint8_t {
    flag,      ///< `set` receives "true", or "false" for a name that begins "!".
    value,     ///< May be given once.
    repeated,  ///< One value each time that it is given.
    list,      ///< Takes every word that follows.
  };

  /// As CLI11 takes them: "-o,--output", "--header,!--no-header", or "DATA" for a positional one.
  std::string names = {};
  Kind kind = Kind::value;
  /// What stands for the value in the help.
  std::string placeholder = {};
  std::string help = {};
  std::string group = "Options";
  std::function<void(const std::string&)> set = {};
  /// The values that it may take, if they are few, and the one that is the default, if any.
  std::vector<std::string_view> choices = {};
  std::string usual = {};
};

struct Command {
  std::string name = {};
  std::string summary = {};
  std::string examples = {};
  std::vector<Argument> arguments = {};
  std::function<Status()> run = {};
};

Command train_command();
Command predict_command();
Command evaluate_command();
Command summary_command();
Command compare_command();
Command convert_command();
Command export_command();
Command estimate_command();
/// `commands` must outlive it, and may come to hold it.
Command completion_command(const std::vector<Command>& commands);

/// Sets the arguments of the command that was named, and returns it; or prints help or the version,
/// and returns null. Throws `OptionError`.
const Command* parse(const std::vector<Command>& commands, int count, const char* const* words);

}  // namespace ogive::cli
