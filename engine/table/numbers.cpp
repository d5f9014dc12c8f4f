#include "engine/table/numbers.h"

#include <algorithm>
#include <array>

namespace ogive {

std::optional<double> plain_number(std::string_view text, char decimal) {
  double value = 0;
  const char* end = text.data() + text.size();
  if (text.empty() || scan_number(text.data(), end, decimal, value) != end) return std::nullopt;
  return value;
}

bool means_missing(std::string_view text) {
  constexpr auto kSpellings = std::to_array<std::string_view>(
      {"", "NA", "?", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "NaT"});
  return std::find(kSpellings.begin(), kSpellings.end(), text) != kSpellings.end();
}

bool means_missing_number(std::string_view text) {
  constexpr auto kSpellings = std::to_array<std::string_view>(
      {"na", "Na", "N/a", "n.a.", "NAN", "-nan", "Null", "None", "none", "-", "--", "."});
  return means_missing(text) ||
         std::find(kSpellings.begin(), kSpellings.end(), text) != kSpellings.end();
}

}  // namespace ogive
