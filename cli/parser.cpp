// The only file that includes CLI11, which is slow to compile.
#include <fmt/core.h>
#include <ogive/errors.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <array>
#include <utility>

#include "cli/command.h"
#include "engine/io/output_file.h"

namespace ogive::cli {
namespace {

constexpr std::size_t kHelpColumn = 36;
constexpr const char* kFooter = R"(Examples:
  ogive train bank.csv --label y -o bank.json
  ogive evaluate bank.json held-out.csv
  ogive predict bank.json new.csv -o predictions.csv

"ogive COMMAND --help" lists a command's options.
Exit status: 0 done, 1 bad input, 2 bad usage, 3 not converged or no finite optimum.)";

// Shows each argument as it is typed, without CLI11's marks for defaults and counts.
class Formatter final : public CLI::Formatter {
 public:
  std::string make_option_name(const CLI::Option* option, bool positional) const override {
    if (positional) return option->get_name(true, false);
    std::string names;
    for (const std::string& name : option->get_snames()) names += ", -" + name;
    for (const std::string& name : option->get_lnames()) names += ", --" + name;
    return names.substr(2);
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }
  std::string make_option_usage(const CLI::Option* option) const override {
    return option->get_name(true, false) + (option->get_allow_extra_args() ? "..." : "");
  }
};

void add(CLI::App& app, const Argument& argument) {
  using Kind = Argument::Kind;
  std::string help = argument.help;
  const char* separator = "\n";
  for (const std::string_view choice : argument.choices) {
    help.append(std::exchange(separator, " | ")).append(choice);
  }
  if (!argument.usual.empty()) help += fmt::format(" (default {})", argument.usual);
  CLI::Option* option = nullptr;
  if (argument.kind == Kind::flag) {
    const auto set = [&](std::int64_t count) { argument.set(count > 0 ? "true" : "false"); };
    option = app.add_flag_function(argument.names, set, help);
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  } else {
    const auto set = [&](const CLI::results_t& values) {
      for (const std::string& value : values) argument.set(value);
      return true;
    };
    option = app.add_option(argument.names, set, help);
    if (argument.kind == Kind::list) option->expected(-1)->allow_extra_args();
    if (argument.kind != Kind::value) option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  option->type_name(argument.placeholder)->group(argument.group);
}

}  // namespace

const Command* parse(const std::vector<Command>& commands, int count, const char* const* words) {
  if (count > 1 && std::string_view(words[1]) == "help") {
    const std::array asking = {
        words[0], count > 2 && std::string_view(words[2]) != "help" ? words[2] : "-h", "--help"};
    return parse(commands, asking.size(), asking.data());
  }
  CLI::App app("Ogive fits statistical models to tables and LIBSVM files, in parallel.", "ogive");
  app.formatter(std::make_shared<Formatter>());
  app.get_formatter()->column_width(kHelpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("Positionals", "Arguments");
  app.set_version_flag("--version", "ogive " OGIVE_VERSION);
  app.footer(kFooter)->require_subcommand(0, 1);
  const Command* chosen = nullptr;
  for (const Command& command : commands) {
    CLI::App& parser = *app.add_subcommand(command.name, command.summary);
    parser.footer("Examples:\n" + command.examples)->group("Commands");
    // Declaring an argument compares it with every other, so it waits until the command is known.
    if (count > 1 && command.name == words[1]) {
      chosen = &command;
      for (const Argument& argument : command.arguments) add(parser, argument);
    }
  }
  try {
    app.parse(count, words);
  } catch (const CLI::CallForVersion& version) {
    OutputFile("-").write(fmt::format("{}\n", version.what()));
    return nullptr;
  } catch (const CLI::Success&) {
    OutputFile("-").write(app.help());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    if (chosen != nullptr) {
      throw OptionError(fmt::format("{}; see \"ogive {} --help\"", error.what(), chosen->name));
    }
  }
  if (chosen != nullptr) return chosen;
  std::string names;
  for (const Command& command : commands) names += (names.empty() ? "" : ", ") + command.name;
  throw OptionError(fmt::format(
      "{}; the commands are {}; see \"ogive --help\"",
      count > 1 ? fmt::format("\"{}\" is not a command", words[1]) : "no command was given",
      names));
}

}  // namespace ogive::cli
