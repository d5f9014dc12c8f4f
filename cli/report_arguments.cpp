#include "cli/report_arguments.h"

#include <ogive/errors.h>

#include "cli/arguments.h"
#include "cli/world.h"

namespace ogive::cli {
namespace {

// Short enough for a title.
std::string names_of_files(const std::vector<std::string>& paths) {
  if (paths.empty()) return "";
  const std::string first =
      paths[0] == "-" ? "standard input" : paths[0].substr(paths[0].rfind('/') + 1);
  return paths.size() == 1 ? first : fmt::format("{} and {} more", first, paths.size() - 1);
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
  refuse_to_overwrite("--report", path_, data, others);
  refuse_to_overwrite("--report", path_, test);
  check_report_path(*path_);
  keep_on_first_rank(path_);
  if (file_.emplace(*path_).is_standard_output()) {
    throw OptionError("--report needs a file, since standard output carries the results");
  }
}

void ReportArguments::stage(const std::string& html) {
  if (!file_) return;
  file_->write(html);
  file_->stage();
}

void ReportArguments::commit() {
  if (file_) file_->commit();
}

}  // namespace ogive::cli
