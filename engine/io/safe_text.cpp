#include "engine/io/safe_text.h"

#include <fmt/core.h>
#include <unicode/utf8.h>

#include <cstdint>

#include "engine/table/numbers.h"

namespace ogive {
namespace {

bool has(std::string_view set, char character) {
  return set.find(character) != std::string_view::npos;
}

// A sign alone, a common name for a class, is no formula.
bool is_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string::npos || !has("=+-@", text[first]) || text == "+" || text == "-") {
    return false;
  }
  return !plain_number(text) && !plain_number(text, ',');
}

}  // namespace

std::string printable(std::string_view text, std::string_view kept) {
  std::string result;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    UChar32 code = 0;  // Negative for bytes that are not UTF-8.
    U8_NEXT(bytes, next, text.size(), code);
    if ((code >= 0x20 && code < 0x7f) || code >= 0xa0 || has(kept, text[start])) {
      result += text.substr(start, next - start);
    } else {
      for (std::size_t at = start; at < next; ++at) result += fmt::format("\\x{:02x}", bytes[at]);
    }
  }
  return result;
}

std::string csv_cell(std::string_view text) {
  // CSV is often shown on a terminal, at the end of a pipe.
  const std::string shown = printable(text, "\t\n");
  std::string cell = is_formula(shown) ? "'" : "";
  for (const char character : shown) cell.append(character == '"' ? 2 : 1, character);
  // Some spreadsheets split at semicolons and tabs, which would start a cell inside this one.
  const bool quoted = text.empty() || text.find_first_of("\",;\t\n") != std::string_view::npos ||
                      text.starts_with(' ') || text.ends_with(' ');
  return quoted ? '"' + cell + '"' : cell;
}

}  // namespace ogive
