#include "engine/table/formatted_number.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <string>

#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {
namespace {

// Only the commonest, since many of ISO 4217's codes are words too, such as ALL and TOP.
constexpr auto kCurrencyNames = std::to_array<std::string_view>(
    {"USD", "EUR", "GBP", "JPY", "CNY", "CHF", "CAD", "AUD", "NZD", "INR", "BRL", "MXN", "SEK",
     "NOK", "DKK", "PLN", "CZK", "HUF", "ZAR", "HKD", "SGD", "KRW", "US$", "CA$", "AU$", "NZ$",
     "HK$", "R$",  "A$",  "C$",  "kr.", "kr",  "Rs.", "Rs",  "Rp",  "zł",  "Kč",  "円",  "元"});

// Puts a plain sign in the place of a currency's name, and returns a unit that stands for the name.
char32_t replace_currency_name(std::string& text) {
  constexpr char32_t kPastUnicode = 0x110000;
  for (const std::string_view& name : kCurrencyNames) {
    const std::size_t at = text.find(name);
    if (at == std::string::npos) continue;
    // CAD101 is a course.
    const std::size_t after = at + name.size();
    if (after < text.size() && is_digit(text[after]) && name.back() >= 'A' && name.back() <= 'Z')
      return 0;
    text.erase(at + 1, name.size() - 1)[at] = '$';
    return kPastUnicode + static_cast<char32_t>(&name - kCurrencyNames.data());
  }
  return 0;
}

// Takes out the unit and makes the rest ASCII. Empty if `text` cannot be a number.
std::string without_unit(std::string_view text, char32_t& unit) {
  constexpr UChar32 kMinusSign = 0x2212;
  constexpr UChar32 kEnDash = 0x2013;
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
    } else if (c == kMinusSign || c == kEnDash || c == kCurlyApostrophe) {
      rest += c == kCurlyApostrophe ? '\'' : '-';
    } else if (c >= 0x80) {
      return {};
    } else if (c != ' ' || rest != "-") {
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
  const bool is_word = is_ascii(text) && std::ranges::none_of(text, is_digit);
  if (text.size() > kLongest || (is_word && !text.ends_with('-'))) return std::nullopt;
  std::string rest(text);
  const char32_t named_unit = replace_currency_name(rest);
  if (std::ranges::any_of(rest, is_letter)) return std::nullopt;

  FormattedNumber number;
  rest = without_unit(rest, number.unit);
  if (named_unit != 0) number.unit = named_unit;
  // Accountants write 0 as a dash.
  if (rest == "-" && number.unit != 0) return number;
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
