#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/table.h>

#include <algorithm>
#include <charconv>

#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {

std::string Table::locate(Index row) const {
  auto origin = std::partition_point(origins.begin(), origins.end(),
                                     [&](const RowOrigin& run) { return run.first_row <= row; });
  if (origin == origins.begin()) return fmt::format("row {}", row + 1);
  --origin;
  return fmt::format("{}:{}", files.at(origin->file), origin->line + row - origin->first_row);
}

Index Table::find(std::string_view column) const {
  const Index count = std::ssize(columns);
  for (Index i = 0; i < count; ++i) {
    if (columns[i].name == column) return i;
  }
  Index position = 0;
  const char* end = column.data() + column.size();
  if (std::from_chars(column.data(), end, position).ptr == end && position >= 1 &&
      position <= count) {
    return position - 1;
  }
  const std::string key = name_key(column);
  const auto alike = [&](const Column& other) { return name_key(other.name) == key; };
  if (has_header && std::count_if(columns.begin(), columns.end(), alike) == 1) {
    return std::find_if(columns.begin(), columns.end(), alike) - columns.begin();
  }
  throw InputError(fmt::format("{} has no column {}; {}", name_of(*this), in_quotes(column),
                               list_columns(*this)));
}

}  // namespace ogive
