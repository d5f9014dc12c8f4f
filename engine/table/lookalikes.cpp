#include "engine/table/lookalikes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/table/dates.h"
#include "engine/table/formatted_number.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

// The first three numbers, and any months among them: y for a year, d for one or two digits, n for
// more, and m for a month's name.
std::string date_parts(std::string_view text) {
  std::string parts;
  for (auto at = text.begin(); at != text.end() && parts.size() < 3;) {
    const auto end = std::find_if_not(at, text.end(), is_digit(*at) ? is_digit : is_letter);
    const std::string run(at, end);
    if (is_digit(*at)) {
      const bool year = run.size() == 4 && (run.starts_with("19") || run.starts_with("20"));
      parts += year ? 'y' : run.size() <= 2 ? 'd' : 'n';
    } else if (days_of(run, "%b")) {
      parts += 'm';
    }
    at = std::max(end, at + 1);
  }
  return parts;
}

bool looks_like_date(std::string_view text) {
  const std::string parts = date_parts(text);
  if (parts.size() < 2 || parts.find('n') != std::string::npos) return false;
  return parts.find('m') != std::string::npos ||
         (is_digit(text[0]) && (parts.find('y') != std::string::npos || text.find(':') < 3));
}

// A number with a unit after it, or with a currency before it and perhaps a K after.
bool looks_like_amount(std::string_view text) {
  constexpr std::size_t kLongestUnit = 10;
  const std::size_t first = text.find_first_of("0123456789");
  if (first == std::string_view::npos) return false;
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const std::string_view number = text.substr(first, end - first);
  const std::string_view unit = text.substr(end);
  if (unit.size() > kLongestUnit ||
      (!formatted_number(number, '.') && !formatted_number(number, ','))) {
    return false;
  }
  // A spreadsheet keeps a number as text with '5 or ="5". A code such as IDR has three capitals.
  const std::string_view before = text.substr(0, first);
  return formatted_number(std::string(before) + '1', '.') || is_one_of(before, {"'", "=\"", "["}) ||
         (before.size() == 4 && before.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 3 &&
          before[3] == ' ');
}

}  // namespace

std::optional<std::string> lookalike_note(const Column& column, const LevelValues& read) {
  constexpr std::size_t kMostTried = 64;
  constexpr std::size_t kLongest = 48;
  std::size_t tried = 0;
  std::size_t dates = 0;
  std::size_t amounts = 0;
  std::string_view example;
  for (std::size_t i = 0; i < column.levels.size() && tried < kMostTried; ++i) {
    if (std::isnan(read.values[i])) continue;
    ++tried;
    const std::string_view level = trimmed(column.levels[i]);
    if (level.size() > kLongest) continue;
    const bool date = looks_like_date(level);
    if (!date && !looks_like_amount(level)) continue;
    ++(date ? dates : amounts);
    if (example.empty() && read.values[i] == kUnreadable) example = level;
  }
  if (example.empty() || tried < 2 || 5 * std::max(dates, amounts) < 4 * tried) return std::nullopt;
  return fmt::format("column {} is not used as numbers, though {} looks like {}",
                     in_quotes(column.name), in_quotes(example),
                     dates >= amounts
                         ? "a date or time; write all alike, and pass --date-format if need be"
                         : "an amount; write the numbers alone, with no units");
}

bool is_failed_number(std::string_view text) {
  if (text.starts_with('#')) {
    return text.starts_with("###") || text.ends_with('!') || text.ends_with('?');
  }
  if (text.starts_with('-')) text.remove_prefix(1);
  return text == "inf" || text == "Inf" || text == "Infinity";
}

}  // namespace ogive
