#include "cli/arguments.h"

#include <ogive/errors.h>

#include <algorithm>
#include <filesystem>

namespace ogive::cli {

Argument path_argument(std::string names, std::string help, std::optional<std::string>& path) {
  const bool positional = !names.starts_with('-');
  return {.names = std::move(names),
          .placeholder = positional ? "" : "FILE",
          .help = std::move(help),
          .set = [&path](const std::string& text) { path = text; }};
}

Argument paths_argument(std::string names, std::string help, std::vector<std::string>& paths) {
  const bool positional = !names.starts_with('-');
  return {.names = std::move(names),
          .kind = Argument::Kind::list,
          .placeholder = positional ? "" : "DATA...",
          .help = std::move(help),
          .set = [&paths](const std::string& text) { paths.push_back(text); }};
}

Argument data_argument(std::vector<std::string>& paths) {
  return paths_argument("DATA", "Tables or LIBSVM files, compressed or not; - is standard input",
                        paths);
}

Argument model_argument(std::optional<std::string>& path) {
  return path_argument("MODEL", "A model file, from \"ogive train -o\"", path);
}

Argument json_argument(bool& json) {
  return argument_for("json", "Print one JSON object instead of text", json);
}

void add_reading_options(Command& command, ReadOptions& reading) {
  add_options(command, "Reading (told from the content unless given)", reading);
}

Argument& find_argument(Command& command, std::string_view names) {
  return *std::ranges::find(command.arguments, names, &Argument::names);
}

void check_data_paths(const std::vector<std::string>& data,
                      const std::vector<std::string>& others) {
  if (data.empty()) throw OptionError("DATA is missing: name a file, or - for standard input");
  if (std::ranges::count(data, "-") + std::ranges::count(others, "-") > 1) {
    throw OptionError("standard input can be read only once");
  }
}

void refuse_to_overwrite(std::string_view option, const std::optional<std::string>& output,
                         const std::vector<std::string>& data,
                         const std::vector<std::optional<std::string>>& others) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (!output || *output == "-" || fs::is_other(*output, absent)) return;
  // Neither file need exist yet.
  const auto place = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, absent), absent);
  };
  const fs::path own = place(*output);
  const auto check = [&](const std::string& other) {
    if (other == "-"
            ? fs::equivalent(*output, "/dev/stdin", absent)
            : fs::equivalent(*output, other, absent) || (!own.empty() && own == place(other))) {
      throw OptionError(
          fmt::format("{} {} would overwrite {}; choose another name", option, *output, other));
    }
  };
  std::ranges::for_each(data, check);
  for (const std::optional<std::string>& other : others) {
    if (other) check(*other);
  }
}

}  // namespace ogive::cli
