// The grammar of delimited text: RFC 4180, with the liberties that real files take.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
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
  Cell next() {
    while (at != end && is_padding(*at)) ++at;
    Cell cell;
    if (at == end || *at != '"' || !read_quoted(cell)) {
      const char* begin = at;
      const char* stop = at = find_stop();
      while (stop != begin && is_blank(stop[-1])) --stop;
      cell.text = {begin, stop};
    }
    if (separator == kSpaces) {
      while (at != end && is_blank(*at)) ++at;
    }
    cell.last = at == end || is_line_end(*at);
    if (cell.last) {
      at = after_line_end(at, end);
      ++line;
    } else if (separator != kSpaces) {
      ++at;
    }
    return cell;
  }

  /// Passes over the row if it has nothing but spaces, separators and empty quotes.
  bool skip_empty_row();

 private:
  [[nodiscard]] bool is_padding(char c) const {
    return is_blank(c) && (c != separator || separator == kSpaces);
  }

  // Eight bytes at a time, since a loop over a word's letters mispredicts its end.
  [[nodiscard]] const char* find_stop() const {
    constexpr std::uint64_t kOnes = 0x0101010101010101;
    const char other = separator == kSpaces ? '\t' : separator;
    const char* place = at;
    for (; std::endian::native == std::endian::little && end - place >= 8; place += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, place, 8);
      // The lowest byte that equals `c` gets its top bit set, and no lower byte does.
      const auto equal = [&](char c) {
        const std::uint64_t difference = word ^ (kOnes * static_cast<unsigned char>(c));
        return (difference - kOnes) & ~difference & (kOnes << 7U);
      };
      const std::uint64_t found = equal(separator) | equal(other) | equal('\n') | equal('\r');
      if (found != 0) return place + std::countr_zero(found) / 8;
    }
    while (place != end && *place != separator && *place != other && !is_line_end(*place)) ++place;
    return place;
  }

  /// Returns false, having read nothing, where the quote at `at` is plain text.
  bool read_quoted(Cell& cell);
};

}  // namespace ogive
