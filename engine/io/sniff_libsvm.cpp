#include <algorithm>

#include "engine/io/readers.h"
#include "engine/table/numbers.h"

namespace ogive {
namespace {

bool is_pair(std::string_view token) {
  const std::size_t colon = token.find(':');
  const std::string_view index = token.substr(0, colon);
  return colon != std::string_view::npos && colon > 0 &&
         (index == "qid" || std::all_of(index.begin(), index.end(), is_digit)) &&
         token.find_first_of(",;:|", colon + 1) == std::string_view::npos;
}

// A word, or numbers with commas between, but not the date before a time of day.
bool is_label(std::string_view token) {
  if (token.find(',') == std::string_view::npos) {
    return token.find_first_of(";|\"") == std::string_view::npos &&
           (plain_number(token) || !is_quantity(token));
  }
  return token.find_first_not_of("0123456789,") == std::string_view::npos;
}

// Empty for a line with a label alone, or with nothing.
std::optional<bool> is_sparse_row(std::string_view line) {
  Index tokens = 0;
  Index pairs = 0;
  bool labelled = false;
  for (std::size_t i = 0; (i = line.find_first_not_of(" \t", i)) != std::string_view::npos;
       ++tokens) {
    const std::string_view token = line.substr(i, line.find_first_of(" \t", i) - i);
    pairs += is_pair(token) ? 1 : 0;
    if (tokens == 0) labelled = !is_pair(token) && is_label(token);
    i += token.size();
  }
  const Index others = tokens - pairs - (labelled ? 1 : 0);
  if (pairs + others == 0 && line.find(',') == std::string_view::npos) return std::nullopt;
  // One faulty pair among good ones is for the LIBSVM parser to report.
  return pairs > others;
}

}  // namespace

std::optional<bool> looks_like_libsvm(std::string_view text) {
  constexpr Index kLines = 64;
  constexpr Index kBytesOfLine = 256;
  constexpr Index kEnoughBytes = 256 << 10;
  Index sparse = 0;
  Index other = 0;
  text = text.substr(0, kEnoughBytes);
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at != end && sparse + other < kLines;) {
    const char* line_end = find_line_end(at, end);
    const std::string_view line(at, std::min(line_end - at, kBytesOfLine));
    if (const auto row = is_sparse_row(line.substr(0, line.find('#')))) ++(*row ? sparse : other);
    at = after_line_end(line_end, end);
  }
  return sparse + other == 0 ? std::nullopt : std::optional(sparse >= other);
}

}  // namespace ogive
