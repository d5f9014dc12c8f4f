// Columns that name rows instead of describing them.
#pragma once

#include <ogive/table.h>

#include <cstdint>
#include <vector>

#include "engine/table/cells.h"

namespace ogive {

enum class Oddity : std::uint8_t { none, identifier, free_text };

/// For a column of numbers. `only_feature` says that the table has no other.
Oddity judge_numbers(const Table& table, Index column, const Cells& cells, bool only_feature);

/// For a text column, whose levels occur as often as `counts` says.
Oddity judge_text(const Table& table, Index column, const std::vector<Index>& counts);

}  // namespace ogive
