// Text cut at line ends into pieces that can be parsed side by side.
#pragma once

#include <ogive/errors.h>
#include <ogive/table.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/runtime/executor.h"
#include "engine/table/origins.h"

namespace ogive {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

/// Past the LF, CR or CRLF at `at`, which may also be `end`.
inline const char* after_line_end(const char* at, const char* end) {
  if (at == end) return end;
  return *at == '\r' && at + 1 != end && at[1] == '\n' ? at + 2 : at + 1;
}

using Bytes [[gnu::vector_size(16)]] = char;

/// Two characters to look for, each repeated across a vector.
struct Stops {
  Bytes one;
  Bytes other;

  Stops(char first, char second) : one(Bytes{} + first), other(Bytes{} + second) {}
};

/// The next line end or one of `stops`. Sixteen bytes at a time, since a loop over a word's letters
/// mispredicts its end.
inline const char* find_any(const char* place, const char* end, const Stops& stops) {
  for (; std::endian::native == std::endian::little && end - place >= 16; place += 16) {
    Bytes bytes = {};
    std::memcpy(&bytes, place, sizeof bytes);
    const auto found = std::bit_cast<std::array<std::uint64_t, 2>>(
        (bytes == stops.one) | (bytes == stops.other) | (bytes == '\n') | (bytes == '\r'));
    if ((found[0] | found[1]) == 0) continue;
    // Arithmetic, so that the compiler does not branch on the half.
    const auto second = static_cast<std::uint64_t>(found[0] == 0);
    return place + 8 * second + __builtin_ctzll(found[0] | (found[1] & -second)) / 8;
  }
  while (place != end && *place != stops.one[0] && *place != stops.other[0] && !is_line_end(*place))
    ++place;
  return place;
}

/// The next line end, or `end`.
inline const char* find_line_end(const char* at, const char* end) {
  return find_any(at, end, {'\n', '\n'});
}

Index count_line_ends(std::string_view text);

struct Chunk {
  std::string_view text = {};
  Index first_line = 1;
  Index lines = 0;
  /// How often the `mark` given to `split_into_chunks` occurs.
  Index marks = 0;

  void skip_line() {
    const char* end = text.data() + text.size();
    text = {after_line_end(find_line_end(text.data(), end), end), end};
    ++first_line;
  }
};

/// Chunks of about `bytes`, or of a size that suits `text` if that is 0. `file` is for messages.
std::vector<Chunk> split_into_chunks(const Chunk& whole, std::string_view file, Index bytes,
                                     std::optional<char> mark, const Executor& executor);

/// A chunk parser's complaint. It is kept, not thrown, since the chunk may have begun inside a
/// quoted cell, and so that the first in the file is the one reported.
struct LineError {
  Index line = 0;
  std::string problem = {};
  bool open_quote = false;
};

/// More text may yet close it.
struct OpenQuote : InputError {
  using InputError::InputError;
};

[[noreturn]] void fail_at_line(std::string_view file, const LineError& error);
[[noreturn]] void fail_long_line(std::string_view file, Index line);

}  // namespace ogive
