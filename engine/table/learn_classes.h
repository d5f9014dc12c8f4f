// A label column's classes.
#pragma once

#include <ogive/table.h>

#include <string>
#include <vector>

#include "engine/table/cells.h"

namespace ogive {

/// `text` is the table's `column`. Unless it is to be taken `as_it_is`, throws `InputError` for a
/// label that is continuous or holds what looks like a slip.
std::vector<std::string> learn_classes(const Table& table, Index column, const Column& text,
                                       const Rows& rows, bool as_it_is, Notes& notes);

}  // namespace ogive
