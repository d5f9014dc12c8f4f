#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "engine/io/delimited_rows.h"
#include "engine/io/readers.h"
#include "engine/io/sniff.h"
#include "engine/io/text_columns.h"
#include "engine/table/cells.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

void name_columns(const TableShape& shape, Table& table) {
  std::unordered_set<std::string> taken;
  for (const std::string& given : shape.names) {
    const std::string position = std::to_string(table.columns.size() + 1);
    std::string name = given.empty() ? position : given;
    while (!taken.insert(name).second) name += "." + position;
    if (!given.empty() && name != given) {
      table.notes.push_back(fmt::format("{}: the name {} comes again, so column {} is called {}",
                                        table.files[0], in_quotes(given), position,
                                        in_quotes(name)));
    }
    table.columns.push_back({.name = std::move(name)});
  }
}

// A separator at the end of each row makes no column.
void drop_empty_tail(const TableShape& shape, Index fewest, Table& table) {
  while (std::ssize(table.columns) > fewest && shape.names[table.columns.size() - 1].empty()) {
    const Column& column = table.columns.back();
    const bool used =
        column.is_text
            ? column.levels.size() > 1 || (column.levels.size() == 1 && !column.levels[0].empty())
            : Cells(column).find({table.rows}, [](double x) { return !std::isnan(x); }).has_value();
    if (used) return;
    table.columns.pop_back();
  }
}

// In a table of words alone, a second header would pass for a row.
void refuse_second_header(const TableShape& shape, const Table& table) {
  std::vector<double> codes;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const std::vector<std::string>& levels = table.columns[i].levels;
    if (!shape.has_header || levels.empty()) return;
    const auto level = std::find(levels.begin(), levels.end(), shape.names[i]);
    if (level == levels.end()) return;
    codes.push_back(static_cast<double>(level - levels.begin()));
  }
  std::vector<bool> differs(table.rows);
  for (std::size_t i = 0; i < codes.size(); ++i) {
    Cells(table.columns[i]).for_each({table.rows}, [&](Index row, double code) {
      if (code != codes[i]) differs[row] = true;
    });
  }
  const Index row = std::find(differs.begin(), differs.end(), false) - differs.begin();
  if (row == table.rows || codes.size() < 2) return;
  throw InputError(
      fmt::format("{}: the header comes again; remove it, or give the joined files one by one",
                  table.locate(row)));
}

}  // namespace

Table read_delimited(const std::string& file, const Chunk& text, const ReadOptions& options,
                     const Expectations& expected, const Executor& executor) {
  Table table = {.files = {file}};
  TableShape shape = sniff_table(file, text, options, expected, table.notes);
  table.has_header = shape.has_header;
  table.decimal_mark = shape.layout.dialect.decimal;
  name_columns(shape, table);
  const std::vector<bool> wanted = expected.text_columns(table);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i]) shape.layout.kinds[i] = CellKind::text;
  }
  const auto chunks = split_into_chunks(shape.body, file, options.chunk_bytes, {}, executor);
  read_rows(chunks, shape.layout, table, executor);
  drop_empty_tail(shape, shape.has_header ? 1 : std::max<Index>(1, expected.width), table);
  check_utf8(table, executor);
  refuse_second_header(shape, table);
  return table;
}

}  // namespace ogive
