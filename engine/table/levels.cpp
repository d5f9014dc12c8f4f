#include "engine/table/levels.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/table/dictionary.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {
namespace {

bool is_two_letter_code(std::string_view text) {
  const auto capital = [](char c) { return (c >= 'A' && c <= 'Z') || is_digit(c); };
  return text.size() == 2 && capital(text[0]) && capital(text[1]) && !plain_number(text);
}

}  // namespace

// Whole numbers too long for float64 are codes, and two of them must not round to one level.
std::optional<double> level_value(std::string_view level, char decimal) {
  constexpr double kExactWholeNumbers = 0x1p53;
  const auto value = plain_number(level, decimal);
  if (!value || std::abs(*value) >= kExactWholeNumbers) return std::nullopt;
  return *value + 0.0;
}

std::vector<bool> missing_levels(const std::vector<std::string>& levels) {
  std::vector<bool> missing(levels.size());
  Index codes = 0;
  Index others = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::string_view level = trimmed(levels[i]);
    missing[i] = means_missing(level);
    if (!missing[i]) ++(is_two_letter_code(level) ? codes : others);
  }
  const auto number_or_gap = [](const std::string& level) {
    return means_missing_number(trimmed(level)) || plain_number(trimmed(level));
  };
  const auto is_number = [](const std::string& level) {
    return plain_number(trimmed(level)).has_value();
  };
  if (std::all_of(levels.begin(), levels.end(), number_or_gap) &&
      std::count_if(levels.begin(), levels.end(), is_number) > 1) {
    for (std::size_t i = 0; i < levels.size(); ++i) missing[i] = !is_number(levels[i]);
  } else if (codes > 4 * others) {
    for (std::size_t i = 0; i < levels.size(); ++i) {
      if (trimmed(levels[i]) == "NA") missing[i] = false;
    }
  }
  return missing;
}

std::string loose_key(std::string_view level, Merging merging) {
  if (merging == Merging::none) return std::string(level);
  if (merging == Merging::final_point && level.size() > 1 && level.ends_with('.')) {
    level.remove_suffix(1);
  }
  // In short codes, such as the genotypes Aa and AA, and in generated ones, case carries meaning.
  std::string key = folded(level);
  const bool is_code = key.size() < 3 || std::count_if(key.begin(), key.end(), is_digit) > 2;
  return is_code && key != "no" ? std::string(level) : key;
}

LearntLevels learn_levels(const Column& column, const std::vector<Index>& counts, char decimal,
                          Merging merging) {
  struct Level {
    std::string name;
    Index count = 0;
    double value = 0;
    Index uses_of_name = count;
  };
  const std::vector<bool> missing = missing_levels(column.levels);
  std::vector<Level> spellings;
  bool numeric = true;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] == 0 || missing[i]) continue;
    std::string name = canonical(column.levels[i]);
    const auto value = numeric ? level_value(name, decimal) : std::nullopt;
    numeric = value.has_value();
    spellings.push_back({std::move(name), counts[i], value.value_or(0)});
  }
  LearntLevels learnt;
  Dictionary keys;
  std::vector<Level> levels;
  for (Level& spelling : spellings) {
    const auto code =
        keys.add_copy(numeric ? fmt::to_string(spelling.value) : loose_key(spelling.name, merging));
    if (code == std::ssize(levels)) {
      levels.push_back(std::move(spelling));
      continue;
    }
    Level& level = levels[code];
    level.count += spelling.count;
    // The commonest spelling names a level, so that one slip does not rename it.
    if (spelling.count > level.uses_of_name) {
      std::swap(level.name, spelling.name);
      level.uses_of_name = spelling.count;
    }
    if (!numeric && spelling.name != level.name) {
      learnt.merged = spelling.name;
      learnt.merged_into = level.name;
    }
  }
  std::vector<Level*> sorted;
  sorted.reserve(levels.size());
  for (Level& level : levels) sorted.push_back(&level);
  std::sort(sorted.begin(), sorted.end(), [&](const Level* a, const Level* b) {
    return numeric ? a->value < b->value : a->name < b->name;
  });
  for (Level* level : sorted) {
    learnt.names.push_back(std::move(level->name));
    learnt.counts.push_back(level->count);
    if (numeric) learnt.values.push_back(level->value);
  }
  return learnt;
}

}  // namespace ogive
