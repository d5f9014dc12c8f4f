// Which column of a new table is which trained column.
#pragma once

#include <ogive/encoder.h>

#include <vector>

namespace ogive {

constexpr Index kNoColumn = -1;

/// For each trained column, its position in `table`, or `kNoColumn`. Needs only the table's names.
/// Throws `InputError` where columns go by position and their number does not fit.
std::vector<Index> match_columns(const Encoding& trained, const Table& table);

}  // namespace ogive
