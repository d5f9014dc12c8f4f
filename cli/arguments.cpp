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

Argument json_argument(bool& json) {
  return argument_for("json", "Print one JSON object instead of text", json);
}

void check_data_paths(const std::vector<std::string>& data,
                      const std::vector<std::string>& others) {
  if (data.empty()) throw OptionError("DATA is missing: name a file, or - for standard input");
  if (std::ranges::count(data, "-") + std::ranges::count(others, "-") > 1) {
    throw OptionError("standard input can be read only once");
  }
}

void refuse_to_overwrite(const std::string& output, const std::vector<std::string>& inputs) {
  namespace fs = std::filesystem;
  std::error_code absent;
  if (output == "-" || !fs::is_regular_file(output, absent)) return;
  for (const std::string& input : inputs) {
    if (fs::equivalent(output, input == "-" ? "/dev/stdin" : input, absent)) {
      throw OptionError(
          fmt::format("-o {} would overwrite the input {}; choose another name", output, input));
    }
  }
}

}  // namespace ogive::cli
