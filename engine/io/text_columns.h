// Joins the dictionaries that chunks made for a text column.
#pragma once

#include <ogive/table.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/runtime/executor.h"
#include "engine/table/dictionary.h"

namespace ogive {

/// Fills `column.levels`, in the order of first appearance, and returns the final code of each
/// part's codes.
std::vector<std::vector<std::int32_t>> merge_levels(const std::vector<const Dictionary*>& parts,
                                                    Column& column);

/// Throws an `InputError` at the first cell that is not UTF-8.
void check_utf8(const Table& table, const Executor& executor);

/// What to say of `text` that is not UTF-8.
std::string not_utf8(std::string_view text);

}  // namespace ogive
