#include "engine/table/numbers.h"

#include <algorithm>

#include "engine/table/missing_spellings.h"

namespace ogive {

std::optional<double> plain_number(std::string_view text, char decimal) {
  double value = 0;
  const char* end = text.data() + text.size();
  if (text.empty() || scan_number(text.data(), end, decimal, value) != end) return std::nullopt;
  return value;
}

bool means_missing(std::string_view text) {
  return std::ranges::find(kMissingCells, text) != kMissingCells.end();
}

bool means_missing_number(std::string_view text) {
  return means_missing(text) || std::ranges::find(kMissingNumbers, text) != kMissingNumbers.end();
}

}  // namespace ogive
