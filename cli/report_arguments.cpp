#include "cli/report_arguments.h"

#include <ogive/errors.h>

#include "cli/arguments.h"
#include "cli/world.h"

namespace ogive::cli {
namespace {

namespace fs = std::filesystem;

// Short enough for a title.
std::string names_of_files(const std::vector<std::string>& paths) {
  if (paths.empty()) return "";
  const std::string first =
      paths[0] == "-" ? "standard input" : fs::path(paths[0]).filename().string();
  return paths.size() == 1 ? first : fmt::format("{} and {} more", first, paths.size() - 1);
}

// Neither need exist yet.
bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code absent;
  const auto whole = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, absent), absent);
  };
  return fs::equivalent(one, other == "-" ? "/dev/stdin" : other, absent) ||
         (!whole(one).empty() && whole(one) == whole(other));
}

}  // namespace

void ReportArguments::add_to(Command& command) {
  command.arguments.push_back(
      path_argument("--report", "Write the results, with charts, as one HTML page", path_));
  command.arguments.push_back(argument_for(
      "plot", "One or two features to draw the model over; the default is the strongest",
      options_.plot));
}

void ReportArguments::open(const std::vector<std::string>& data,
                           const std::vector<std::string>& test,
                           const std::vector<std::optional<std::string>>& others,
                           const RuntimeOptions& runtime) {
  if (!path_) {
    if (!options_.plot.empty()) throw OptionError("--plot needs --report FILE.html");
    return;
  }
  options_.data_name = names_of_files(data);
  options_.test_name = names_of_files(test);
  options_.runtime = runtime;
  options_.validate();
  std::vector<std::optional<std::string>> all = others;
  all.insert(all.end(), data.begin(), data.end());
  all.insert(all.end(), test.begin(), test.end());
  for (const std::optional<std::string>& other : all) {
    if (other && *path_ != "-" && is_same_file(*path_, *other)) {
      throw OptionError(
          fmt::format("--report {} would overwrite {}; choose another name", *path_, *other));
    }
  }
  check_report_path(*path_);
  keep_on_first_rank(path_);
  if (file_.emplace(*path_).is_standard_output()) {
    throw OptionError("--report needs a file, since standard output carries the results");
  }
}

void ReportArguments::save(const std::string& html) {
  if (!file_) return;
  file_->write(html);
  file_->commit();
}

}  // namespace ogive::cli
