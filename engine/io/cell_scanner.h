// The grammar of delimited text: RFC 4180, with the liberties that real files take.
#pragma once

#include <string>
#include <string_view>

#include "engine/io/chunks.h"

namespace ogive {

/// As a separator, any run of spaces and tabs.
constexpr char kSpaces = ' ';
/// As a separator, none: each line is one cell.
constexpr char kNoSeparator = '\n';

struct Dialect {
  char separator = ',';
  char decimal = '.';
};

inline Stops stops_of(char separator) {
  return {separator, separator == kSpaces ? '\t' : separator};
}

struct Cell {
  /// Without its quotes or the spaces around it.
  std::string_view text = {};
  /// It ends its row.
  bool last = false;
  bool quoted = false;
  /// `text` holds doubled quotes.
  bool escaped = false;

  [[nodiscard]] std::string unescaped() const;
};

struct CellScanner {
  const char* at;
  const char* end;
  char separator;
  /// The line that `at` is on.
  Index line = 1;

  /// Reads a cell and what ends it. Throws `LineError` for a quote that is not closed.
  Cell next();

  /// Passes over the row if it has nothing but spaces, separators and empty quotes, and in any case
  /// over the byte-order mark of a file that was joined on here.
  bool skip_empty_row();

 private:
  [[nodiscard]] bool is_padding(char c) const {
    return is_blank(c) && (c != separator || separator == kSpaces);
  }

  /// Returns false, having read nothing, where the quote at `at` is plain text.
  bool read_quoted(Cell& cell);
};

}  // namespace ogive
