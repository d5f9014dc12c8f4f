// Pieces of messages and notes.
#pragma once

#include <ogive/table.h>

#include <string>
#include <string_view>
#include <vector>

namespace ogive {

/// Users' text in double quotes, cut short if long, with control characters escaped.
std::string in_quotes(std::string_view text);

/// The first few of `names`, each `in_quotes`, and how many more there are.
std::string quoted_list(const std::vector<std::string>& names);

/// "1 row", "2 rows".
std::string count_of(Index count, std::string_view noun);

/// The table's first file, or "the table".
std::string name_of(const Table& table);

/// A clause that says how the table's columns may be named.
std::string list_columns(const Table& table);

/// A column as it would be typed after an option: its name where a shell takes that as it is, and
/// otherwise its position.
std::string as_argument(const Table& table, Index column);

/// Throws an `InputError` that reads `sales.csv:1042: column "age": ` and then `problem`.
[[noreturn]] void fail_at(const Table& table, Index row, Index column, std::string_view problem);

}  // namespace ogive
