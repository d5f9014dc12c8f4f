#include "engine/table/notation.h"

#include <algorithm>
#include <map>
#include <span>

#include "engine/table/dates.h"
#include "engine/table/formatted_number.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {
namespace {

using Levels = std::span<const std::string>;

// A date pattern, or else a decimal mark.
struct Notation {
  const char* date_format = nullptr;
  char decimal = '.';
};

std::vector<double> read_numbers(Levels levels, char decimal) {
  std::vector<double> values(levels.size(), kUnreadable);
  std::vector<char32_t> units(levels.size());
  std::map<char32_t, Index> uses;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const auto number = formatted_number(trimmed(levels[i]), decimal);
    if (!number) continue;
    values[i] = number->value;
    units[i] = number->unit;
    if (number->unit != 0) ++uses[number->unit];
  }
  if (uses.empty()) return values;
  // Dollars beside euros, or 12 beside 12%, are not one quantity.
  const char32_t unit = std::max_element(uses.begin(), uses.end(), [](auto a, auto b) {
                          return a.second < b.second;
                        })->first;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const bool fits = units[i] == unit || (units[i] == 0 && unit != '%') || values[i] == 0;
    if (!fits) values[i] = kUnreadable;
  }
  return values;
}

std::vector<double> read_with(Levels levels, Notation notation) {
  if (notation.date_format == nullptr) return read_numbers(levels, notation.decimal);
  std::vector<double> values(levels.size(), kUnreadable);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (std::none_of(levels[i].begin(), levels[i].end(), is_digit)) continue;
    values[i] = days_of(canonical(levels[i]), notation.date_format).value_or(kUnreadable);
  }
  return values;
}

Index count_read(const std::vector<double>& values) {
  return std::ssize(values) - std::count(values.begin(), values.end(), kUnreadable);
}

std::vector<Notation> candidates(Notations allowed, char decimal, const std::string& date_format) {
  std::vector<Notation> list;
  if (allowed != Notations::numbers && !date_format.empty()) list.push_back({date_format.c_str()});
  if (allowed != Notations::dates) {
    list.push_back({.decimal = decimal});
    list.push_back({.decimal = other_mark(decimal)});
  }
  if (allowed != Notations::numbers) {
    for (const char* format : date_formats()) list.push_back({format});
  }
  return list;
}

}  // namespace

LevelValues read_levels(const std::vector<std::string>& levels, Notations allowed, char decimal,
                        const std::string& date_format) {
  // A notation that reads none of this many distinct values is not the column's.
  constexpr std::size_t kTrialLevels = 64;
  const Levels trial = Levels(levels).first(std::min(levels.size(), kTrialLevels));
  LevelValues best = {.values = std::vector(levels.size(), kUnreadable)};
  const Index missing = std::count_if(levels.begin(), levels.end(), [](const std::string& level) {
    return means_missing_number(trimmed(level));
  });
  Index most_read = 0;
  for (const Notation& notation : candidates(allowed, decimal, date_format)) {
    const bool open_date = !best.date_format.empty() && best.date_format != date_format;
    if (most_read + missing == std::ssize(levels) && !open_date) break;
    if (count_read(read_with(trial, notation)) == 0) continue;
    std::vector<double> values = read_with(levels, notation);
    const Index read = count_read(values);
    if (read > most_read) {
      most_read = read;
      best = {std::move(values), notation.date_format != nullptr ? notation.date_format : "",
              notation.decimal};
    } else if (read == most_read && open_date && values != best.values) {
      best.rival_format = notation.date_format;
      best.disputed_level =
          std::mismatch(values.begin(), values.end(), best.values.begin()).first - values.begin();
    }
  }
  for (std::size_t i = 0; missing > 0 && i < levels.size(); ++i) {
    if (means_missing_number(trimmed(levels[i]))) best.values[i] = kMissing;
  }
  return best;
}

}  // namespace ogive
