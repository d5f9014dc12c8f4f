// Which spellings are one level.
#pragma once

#include <ogive/table.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ogive {

/// The value of a level that is a number.
std::optional<double> level_value(std::string_view level, char decimal);

/// For each level of a text column, whether it means a missing cell. Among two-letter codes, `NA`
/// does not; among numbers, `None` and `-` do too.
std::vector<bool> missing_levels(const std::vector<std::string>& levels);

struct LearntLevels {
  /// Sorted; by value where all are numbers.
  std::vector<std::string> names = {};
  std::vector<Index> counts = {};
  /// Filled where all are numbers.
  std::vector<double> values = {};
  /// One spelling that was merged into another, and that other; or empty.
  std::string merged = {};
  std::string merged_into = {};
};

enum class Merging : std::uint8_t {
  none,         ///< But for 1 and 1.0, outer spaces, and the two ways to store an accent.
  letter_case,  ///< Also letter case and width, in words of three letters or more.
  final_point,  ///< Also a final full stop.
};

/// The spelling-blind form of a level.
std::string loose_key(std::string_view level, Merging merging);

/// From the levels that occur, as `counts` says.
LearntLevels learn_levels(const Column& column, const std::vector<Index>& counts, char decimal,
                          Merging merging);

}  // namespace ogive
