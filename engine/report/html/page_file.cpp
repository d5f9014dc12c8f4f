#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/html_report.h>

#include <cctype>
#include <filesystem>

#include "engine/io/output_file.h"

namespace ogive {

void check_report_path(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension().string();
  for (char& letter : extension)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  std::error_code absent;
  if (extension != ".html" && extension != ".htm" &&
      std::filesystem::is_regular_file(path, absent) &&
      std::filesystem::file_size(path, absent) > 0) {
    throw OptionError(fmt::format(
        "the report would overwrite {}, whose name does not end in .html; choose another name",
        path));
  }
}

void save_report(std::string_view html, const std::string& path) {
  check_report_path(path);
  OutputFile file(path);
  file.write(html);
  file.commit();
}

}  // namespace ogive
