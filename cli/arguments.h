// Arguments that are derived from the engine's tables of options.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogive/table_options.h>

#include "cli/command.h"
#include "engine/workflow/option_fields.h"

namespace ogive::cli {

template <class Field>
struct Plain {
  using Type = Field;
};
template <class Field>
struct Plain<std::optional<Field>> : Plain<Field> {};

template <class Value>
std::string placeholder_for() {
  if constexpr (std::is_same_v<Value, std::vector<NamedValue>>) return "NAME=X,...";
  if constexpr (std::is_same_v<Value, std::vector<NamedDistribution>>) return "[COLUMN=]NAME,...";
  if constexpr (std::is_same_v<Value, std::vector<double>>) return "X,...";
  if constexpr (std::is_same_v<Value, std::vector<std::string>>) return "COLUMN,...";
  if constexpr (std::is_same_v<Value, double>) return "X";
  return std::is_integral_v<Value> ? "N" : "NAME";
}

template <class Enum>
std::vector<std::string_view> choices_of() {
  const auto names = names_of(Enum{});
  return {names.begin(), names.end()};
}

/// `field` must outlive the argument, and its value now is the default.
template <class Field>
Argument argument_for(std::string_view name, std::string_view help, Field& field) {
  using Value = typename Plain<Field>::Type;
  Argument argument{.names = flag_of(name), .help = std::string(help)};
  if constexpr (std::is_same_v<Value, bool>) {
    argument.kind = Argument::Kind::flag;
    if (field != Field(false)) argument.names += fmt::format(",!--no-{}", name);
    argument.set = [&field](const std::string& text) { field = text == "true"; };
  } else {
    argument.placeholder = name == "memory" ? "SIZE" : placeholder_for<Value>();
    if (argument.placeholder.ends_with("...")) argument.kind = Argument::Kind::repeated;
    argument.set = [name, &field](const std::string& text) { set_option(name, text, field); };
  }
  if constexpr (std::is_enum_v<Value>) {
    argument.choices = choices_of<Value>();
  }
  if constexpr (std::is_enum_v<Field>) argument.usual = name_of(field);
  return argument;
}

template <class Options>
void add_options(Command& command, const char* group, Options& options) {
  for_each_option(options, [&](std::string_view name, std::string_view help, auto& field) {
    command.arguments.push_back(argument_for(name, help, field));
    command.arguments.back().group = group;
  });
}

/// Paths are taken whole: they may hold commas.
Argument path_argument(std::string names, std::string help, std::optional<std::string>& path);
Argument paths_argument(std::string names, std::string help, std::vector<std::string>& paths);
Argument data_argument(std::vector<std::string>& paths);
Argument model_argument(std::optional<std::string>& path);
Argument json_argument(bool& json);
void add_reading_options(Command& command, ReadOptions& reading);

/// The command must have it.
Argument& find_argument(Command& command, std::string_view names);

/// Throws `OptionError` if there is no data, or if standard input is named twice.
void check_data_paths(const std::vector<std::string>& data, const std::vector<std::string>& others);
/// Throws `OptionError` if `output`, which `option` gave, is one of the command's other files.
void refuse_to_overwrite(std::string_view option, const std::optional<std::string>& output,
                         const std::vector<std::string>& data,
                         const std::vector<std::optional<std::string>>& others = {});

}  // namespace ogive::cli
