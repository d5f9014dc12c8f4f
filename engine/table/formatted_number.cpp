#include "engine/table/formatted_number.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <string>

#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {
namespace {

// Takes out the unit and makes the rest ASCII. Empty if `text` cannot be a number.
std::string without_unit(std::string_view text, char32_t& unit) {
  constexpr UChar32 kMinusSign = 0x2212;
  constexpr UChar32 kCurlyApostrophe = 0x2019;
  const icu::UnicodeString wide = icu::UnicodeString::fromUTF8(folded(text));
  std::string rest;
  for (std::int32_t i = 0; i < wide.length(); ++i) {
    const UChar32 c = wide[i];
    if (c == '%' || u_charType(c) == U_CURRENCY_SYMBOL) {
      const bool at_an_end =
          i + 1 == wide.length() || std::none_of(rest.begin(), rest.end(), is_digit);
      if (unit != 0 || !at_an_end) return {};
      unit = static_cast<char32_t>(c);
    } else if (c == kMinusSign || c == kCurlyApostrophe) {
      rest += c == kMinusSign ? '-' : '\'';
    } else if (c >= 0x80) {
      return {};
    } else {
      rest += static_cast<char>(c);
    }
  }
  return std::string(trimmed(rest));
}

// The last group has three digits; earlier ones may have two, as in India's 12,34,567.
bool remove_grouping(std::string& text, char decimal) {
  const std::size_t begin = text.find_first_not_of("+-");
  const std::size_t first = text.find_first_not_of("0123456789", begin);
  if (first == std::string::npos) return true;
  const char mark = text[first];
  if (mark != other_mark(decimal) && mark != ' ' && mark != '\'') return true;
  if (first == begin || first - begin > 3 || text[begin] == '0') return false;
  std::size_t digits = 0;
  for (std::size_t at = first; at < text.size() && text[at] == mark; at += digits) {
    text.erase(at, 1);
    digits = std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
    if (digits != 3 && (digits != 2 || mark != ',')) return false;
  }
  return digits == 3;
}

}  // namespace

std::optional<FormattedNumber> formatted_number(std::string_view text, char decimal) {
  constexpr std::size_t kLongest = 64;
  if (text.ends_with(',')) return std::nullopt;
  if (const auto value = plain_number(text, decimal)) return FormattedNumber{*value};
  const bool has_letter = std::any_of(text.begin(), text.end(), [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
  if (has_letter || text.size() > kLongest) return std::nullopt;

  FormattedNumber number;
  std::string rest = without_unit(text, number.unit);
  if (rest.starts_with('(') && rest.ends_with(')')) {
    rest.front() = '-';
    rest.pop_back();
  } else if (rest.ends_with('-')) {
    std::rotate(rest.begin(), rest.end() - 1, rest.end());
  }
  if (!remove_grouping(rest, decimal)) return std::nullopt;
  // An exponent rounds once, where a division would round twice.
  if (number.unit == '%') rest += "e-2";
  const auto value = plain_number(rest, decimal);
  if (!value) return std::nullopt;
  number.value = *value;
  return number;
}

}  // namespace ogive
