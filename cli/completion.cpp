// Scripts with which shells complete commands, options and their values.
#include <ogive/errors.h>

#include <algorithm>

#include "cli/arguments.h"
#include "engine/io/output_file.h"

namespace ogive::cli {
namespace {

using Words = std::vector<std::string>;

// An option, or the place of a positional argument that has choices.
struct Entry {
  Words flags;
  std::string help;
  bool takes_value = false;
  bool takes_file = false;
  std::string choices;
};

std::vector<Entry> entries_of(const Command& command) {
  std::vector<Entry> entries = {{{"--help"}, "List the options", false, false, ""}};
  for (const Argument& argument : command.arguments) {
    Entry entry{{},
                argument.help,
                argument.kind != Argument::Kind::flag,
                argument.placeholder == "FILE" || argument.kind == Argument::Kind::list,
                fmt::format("{}", fmt::join(argument.choices, " "))};
    if (argument.names.starts_with('-')) set_option("", argument.names, entry.flags);
    for (std::string& flag : entry.flags) std::erase(flag, '!');
    if (!entry.flags.empty() || !entry.choices.empty()) entries.push_back(std::move(entry));
  }
  return entries;
}

// In single quotes, which all three shells read alike where there is no backslash.
std::string shell_word(std::string_view text) {
  std::string result = "'";
  for (const char character : text)
    result += character == '\'' ? "'\\''" : std::string(1, character);
  return result + "'";
}

std::string for_bash(const std::vector<Command>& commands) {
  Words names;
  std::string cases;
  for (const Command& command : commands) {
    names.push_back(command.name);
    Words flags;
    for (const Entry& entry : entries_of(command)) {
      flags.insert(flags.end(), entry.flags.begin(), entry.flags.end());
      if (!entry.takes_value || entry.takes_file) continue;
      for (const std::string& flag : entry.flags.empty() ? Words{command.name} : entry.flags) {
        cases += fmt::format("    {}:{}) words='{}' ;;\n", command.name, flag, entry.choices);
      }
    }
    cases += fmt::format("    {}:*) files=1 words='{}' ;;\n", command.name, fmt::join(flags, " "));
  }
  return fmt::format(R"bash(_ogive() {{
  local word=$2 before=$3 words= files=
  [[ $before == = ]] && before=${{COMP_WORDS[COMP_CWORD - 2]}}
  case $( ((COMP_CWORD > 1)) && echo "${{COMP_WORDS[1]}}"):$before in
    :*) words='{} --help --version' ;;
{}  esac
  if [[ $files && $word != -* ]]; then
    compopt -o default 2>/dev/null
    words=
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -F _ogive ogive
)bash",
                     fmt::join(names, " "), cases);
}

std::string for_zsh(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += "\n    " + shell_word(command.name + ':' + command.summary);
    cases += fmt::format("    {}) _arguments", command.name);
    std::string rest = "*:file:_files";
    for (const Entry& entry : entries_of(command)) {
      const std::string values = entry.takes_file        ? "_files"
                                 : entry.choices.empty() ? " "
                                                         : "(" + entry.choices + ")";
      if (entry.flags.empty()) rest = "1:value:" + values;
      std::string help = entry.help;
      std::ranges::replace(help, '[', '(');
      std::ranges::replace(help, ']', ')');
      for (const std::string& flag : entry.flags) {
        const char* joint = entry.takes_value && flag.starts_with("--") ? "=" : "";
        cases +=
            " \\\n      " + shell_word(fmt::format("*{}{}[{}]{}", flag, joint, help,
                                                   entry.takes_value ? ":value:" + values : ""));
      }
    }
    cases += fmt::format(" \\\n      {} ;;\n", shell_word(rest));
  }
  return fmt::format(R"zsh(#compdef ogive
_ogive() {{
  local -a names=({})
  if ((CURRENT == 2)); then
    _describe command names
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _ogive ]]; then _ogive "$@"; else compdef _ogive ogive; fi
)zsh",
                     names, cases);
}

std::string for_fish(const std::vector<Command>& commands) {
  std::string text;
  for (const Command& command : commands) {
    text += fmt::format("complete -c ogive -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                        shell_word(command.summary));
    for (const Entry& entry : entries_of(command)) {
      text += fmt::format("complete -c ogive -n '__fish_seen_subcommand_from {}'", command.name);
      for (const std::string& flag : entry.flags) {
        text += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
      }
      if (entry.takes_value) text += entry.takes_file ? " -r" : " -x";
      if (!entry.choices.empty()) text += " -a " + shell_word(entry.choices);
      text += " -d " + shell_word(entry.help) + '\n';
    }
  }
  return text;
}

}  // namespace

Command completion_command(const std::vector<Command>& commands) {
  static constexpr auto kShells = std::to_array<std::string_view>({"bash", "zsh", "fish"});
  static constexpr std::array kWriters = {for_bash, for_zsh, for_fish};
  const auto shell = std::make_shared<std::string>();
  return {.name = "completion",
          .summary = "Print a script with which a shell completes commands and options",
          .examples =
              "  ogive completion bash > ~/.local/share/bash-completion/completions/ogive\n"
              "  ogive completion fish > ~/.config/fish/completions/ogive.fish",
          .arguments = {{.names = "SHELL",
                         .help = "The shell",
                         .set = [shell](const std::string& text) { *shell = text; },
                         .choices = {kShells.begin(), kShells.end()}}},
          .run = [shell, &commands] {
            OutputFile("-").write(kWriters[find_name("SHELL", *shell, kShells)](commands));
            return Status::done;
          }};
}

}  // namespace ogive::cli
