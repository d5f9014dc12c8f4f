// The rows that count in a fit or an evaluation.
#pragma once

#include <ogive/table.h>

#include <optional>
#include <vector>

#include "engine/table/cells.h"

namespace ogive {

/// The rows that have all their `labels` and whose weight is not 0. Throws `InputError` if there
/// is none, or for a weight that is missing or negative.
Rows labelled_rows(const Table& table, const std::vector<Cells>& labels,
                   std::optional<Index> weight, Notes& notes);

}  // namespace ogive
