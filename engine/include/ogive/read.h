// Reading delimited tables and LIBSVM files, in parallel.
#pragma once

#include <ogive/encoder.h>
#include <ogive/runtime_options.h>
#include <ogive/table.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ogive {

enum class FileFormat : std::uint8_t { automatic, table, libsvm };

constexpr auto names_of(FileFormat /*unused*/) {
  return std::to_array<std::string_view>({"auto", "table", "libsvm"});
}

/// Whatever is not set here is told from the content, and `Table::notes` says what was assumed.
/// Error messages name these by their command-line flags.
struct ReadOptions {
  /// `--format`.
  FileFormat format = FileFormat::automatic;
  /// `--header`, `--no-header`.
  std::optional<bool> header = {};
  /// `--separator`: one character, "tab", or "space" for any run of spaces and tabs.
  std::string separator = {};
  /// `--decimal`: "." or ",".
  std::string decimal = {};
  /// `--encoding`: a name that ICU knows, such as "windows-1252". The default is UTF-8, or what a
  /// byte-order mark says.
  std::string encoding = {};
  /// `--skip-lines`: the number of lines above the table.
  std::optional<Index> skip_lines = {};
  /// `--memory`: a size such as "512M". Data that needs more is kept in temporary files. The
  /// default is most of what the machine or the container allows.
  std::string memory = {};
  /// The text that one task parses; 0 chooses. It never changes the result.
  Index chunk_bytes = 0;
  RuntimeOptions runtime = {};
};

/// Reads training data: the rows of all `paths`, in order. "-" is standard input. A file may be
/// compressed (gz, bz2, xz, zst, zip). Class labels, and columns that `roles` makes categories or
/// text, keep their spellings. Throws `FileError`, `InputError` or `OptionError`.
Table read_table(const std::vector<std::string>& paths, const Roles& roles = {},
                 const ReadOptions& options = {});

/// Reads test or prediction data. The trained names, levels and column kinds settle what a short
/// file leaves open, such as whether its first row is a header.
Table read_table(const std::vector<std::string>& paths, const Encoding& trained,
                 const ReadOptions& options = {});

}  // namespace ogive
