// How people write that a cell has no value.
#pragma once

#include <array>
#include <string_view>

namespace ogive {

/// In any column.
inline constexpr auto kMissingCells = std::to_array<std::string_view>(
    {"", "NA", "?", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "\\N", "NaT"});

/// Only among numbers: among words, these may be levels.
inline constexpr auto kMissingNumbers = std::to_array<std::string_view>(
    {"na", "Na", "N/a", "n.a.", "NAN", "-nan", "Null", "None", "none", "-", "--", "."});

}  // namespace ogive
