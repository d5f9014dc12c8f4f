// Numbers as a spreadsheet shows them: 12%, 1,234.50, $5, 5 EUR, (300).
#pragma once

#include <optional>
#include <string_view>

namespace ogive {

struct FormattedNumber {
  /// A percentage is divided by 100.
  double value = 0;
  /// '%', a currency's sign or a number for its name, or 0.
  char32_t unit = 0;
};

/// With `decimal` as the decimal mark; the other mark, a space or an apostrophe groups digits.
std::optional<FormattedNumber> formatted_number(std::string_view text, char decimal);

constexpr char other_mark(char decimal) { return decimal == '.' ? ',' : '.'; }

}  // namespace ogive
