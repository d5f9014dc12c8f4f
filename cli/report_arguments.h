// `--report` and `--plot`, which `train`, `evaluate` and `compare` share.
#pragma once

#include <ogive/html_report.h>

#include "cli/command.h"
#include "engine/io/output_file.h"

namespace ogive::cli {

class ReportArguments {
 public:
  /// The arguments point into this.
  void add_to(Command& command);

  /// Finds a bad path before any time is spent. `others` are the files that the command reads or
  /// writes besides its data.
  void open(const std::vector<std::string>& data, const std::vector<std::string>& test,
            const std::vector<std::optional<std::string>>& others, const RuntimeOptions& runtime);

  [[nodiscard]] bool wanted() const { return path_.has_value(); }
  [[nodiscard]] const ReportOptions& options() const { return options_; }
  /// The page takes its place in `commit`, which is for when all else has succeeded.
  void stage(const std::string& html);
  void commit();

 private:
  std::optional<std::string> path_;
  ReportOptions options_;
  std::optional<OutputFile> file_;
};

}  // namespace ogive::cli
