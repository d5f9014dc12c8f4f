#include "engine/table/level_index.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include "engine/table/numbers.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {

LevelIndex::LevelIndex(const std::vector<std::string>& levels, Merging merging)
    : levels_(&levels), merging_(merging) {
  for (Index i = 0; i < std::ssize(levels); ++i) {
    if (exact_.add(levels[i]) != i) {
      throw InputError(fmt::format("the encoding lists {} twice", in_quotes(levels[i])));
    }
  }
}

const LevelIndex::OtherSpellings& LevelIndex::other_spellings() const {
  OtherSpellings& others = *others_;
  std::call_once(others.built, [&] {
    double position = 0;
    for (const std::string& spelling : *levels_) {
      // Classes that came from an array are as they were given.
      const std::string level = canonical(spelling);
      const auto code = others.loose.add_copy(loose_key(level, merging_));
      if (code == std::ssize(others.loose_positions)) {
        others.loose_positions.push_back(position);
      } else {
        others.loose_positions[code] = kUnseen;  // Training kept these spellings apart.
      }
      auto value = level_value(level, '.');
      if (!value) value = level_value(level, ',');
      if (value) others.by_value.emplace(*value, position);
      ++position;
    }
  });
  return others;
}

std::vector<double> LevelIndex::positions(const Column& column, char decimal) const {
  std::vector<double> result;
  result.reserve(column.levels.size());
  for (const std::string& level : column.levels) {
    const std::int32_t code = exact_.find(level);
    result.push_back(code != Dictionary::kAbsent ? code : position(canonical(level), decimal));
  }
  return result;
}

double LevelIndex::position(std::string_view level, char decimal) const {
  if (const auto code = exact_.find(level); code != Dictionary::kAbsent) return code;
  if (means_missing(level)) return kMissing;
  const OtherSpellings& others = other_spellings();
  if (others.by_value.size() == levels_->size() && means_missing_number(level)) return kMissing;
  if (const auto value = level_value(level, decimal)) {
    const auto entry = others.by_value.find(*value);
    return entry != others.by_value.end() ? entry->second : kUnseen;
  }
  const auto code = others.loose.find(loose_key(level, merging_));
  return code != Dictionary::kAbsent ? others.loose_positions[code] : kUnseen;
}

}  // namespace ogive
