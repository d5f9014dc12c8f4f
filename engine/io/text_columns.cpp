#include "engine/io/text_columns.h"

#include <algorithm>

#include "engine/table/cells.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {

std::vector<std::vector<std::int32_t>> merge_levels(const std::vector<const Dictionary*>& parts,
                                                    Column& column) {
  Dictionary all;
  std::vector<std::vector<std::int32_t>> codes;
  codes.reserve(parts.size());
  for (const Dictionary* part : parts) codes.push_back(all.merge(*part));
  column.is_text = true;
  column.levels = all.strings();
  return codes;
}

void check_utf8(const Table& table, const Executor& executor) {
  double levels = 0;
  for (const Column& column : table.columns) levels += static_cast<double>(column.levels.size());
  executor.for_each(std::ssize(table.columns), 5 * levels, [&](Index index) {
    const Column& column = table.columns[index];
    const auto bad = std::find_if_not(column.levels.begin(), column.levels.end(), is_utf8);
    if (bad == column.levels.end()) return;
    fail_at(table, row_of_level(column, {table.rows}, bad - column.levels.begin()), index,
            not_utf8(*bad));
  });
}

std::string not_utf8(std::string_view text) {
  return in_quotes(text) +
         " is not UTF-8; pass the file's --encoding, which from Excel is often windows-1252";
}

}  // namespace ogive
