#include "engine/table/level_index.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include "engine/table/numbers.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {

LevelIndex::LevelIndex(const std::vector<std::string>& levels, Merging merging)
    : merging_(merging) {
  for (Index i = 0; i < std::ssize(levels); ++i) {
    if (exact_.add(levels[i]) != i) {
      throw InputError(fmt::format("the encoding lists {} twice", in_quotes(levels[i])));
    }
    if (merging == Merging::none) continue;
    const auto position = static_cast<double>(i);
    const auto code = loose_.add_copy(loose_key(levels[i], merging));
    if (code == std::ssize(loose_positions_)) {
      loose_positions_.push_back(position);
    } else {
      loose_positions_[code] = kUnseen;  // Training kept these spellings apart.
    }
    auto value = level_value(levels[i], '.');
    if (!value) value = level_value(levels[i], ',');
    if (value) by_value_.emplace(*value, position);
  }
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
  if (const auto value = level_value(level, decimal)) {
    const auto entry = by_value_.find(*value);
    return entry != by_value_.end() ? entry->second : kUnseen;
  }
  const auto code = loose_.find(loose_key(level, merging_));
  return code != Dictionary::kAbsent ? loose_positions_[code] : kUnseen;
}

}  // namespace ogive
