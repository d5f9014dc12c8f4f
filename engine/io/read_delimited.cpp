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
#include "engine/table/numbers.h"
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

std::optional<Index> first_filled(const Column& column, Index rows) {
  std::vector<double> filled;
  for (const std::string& level : column.levels) filled.push_back(level.empty() ? kMissing : 0);
  const Cells cells = column.is_text ? Cells(column, std::move(filled)) : Cells(column);
  return cells.find({rows}, [](double x) { return !std::isnan(x); });
}

// A column of nothing but `None` may be words in the batches to come, so it keeps its spellings.
bool mark_gaps_as_text(const Table& table, RowLayout& layout) {
  bool found = false;
  for (Index i = 0; i < layout.width() && table.rows > 0; ++i) {
    const bool gaps = !table.columns[i].is_text && !first_filled(table.columns[i], table.rows);
    if (gaps || table.columns[i].is_text) layout.kinds[i] = CellKind::text;
    found = found || gaps;
  }
  return found;
}

bool is_numeric(const Column& text, char decimal) {
  const auto number_or_gap = [&](const std::string& level) {
    return means_missing_number(level) || plain_number(level, decimal);
  };
  return std::ranges::all_of(text.levels, number_or_gap) &&
         !std::ranges::all_of(text.levels, means_missing_number);
}

// A separator at the end of each row makes no column.
Index width_without_empty_tail(const TableShape& shape, Index fewest, const Table& table) {
  Index width = std::ssize(table.columns);
  for (; width > fewest && shape.names[width - 1].empty(); --width) {
    const Column& column = table.columns[width - 1];
    const bool only_gaps = column.is_text && shape.layout.kinds[width - 1] != CellKind::text &&
                           std::ranges::all_of(column.levels, means_missing_number);
    if (!only_gaps && first_filled(column, table.rows)) break;
  }
  return width;
}

void cut_to_width(Index width, Table& table) {
  for (Index i = width; i < std::ssize(table.columns); ++i) {
    const Column& column = table.columns[i];
    if (column.is_text && std::ranges::all_of(column.levels, means_missing_number)) continue;
    if (const auto row = first_filled(column, table.rows)) {
      fail_at(table, *row, i,
              "the column has no name, and was left out since it is empty at first; name it in a "
              "header");
    }
  }
  table.columns.resize(width);
}

void note_skipped(const SkippedLines& skipped, Table& table) {
  if (skipped.empty > 0) {
    table.notes.push_back(fmt::format("{}: skipped {} in which every cell is empty", name_of(table),
                                      count_of(skipped.empty, "row")));
  }
  if (skipped.headers > 0) {
    table.notes.push_back(fmt::format("{}: skipped {} of the header", name_of(table),
                                      count_of(skipped.headers, "repeat")));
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

bool spelling_matters(const Sample& sample, Index column, char decimal) {
  constexpr std::size_t kFewValues = 20;
  std::unordered_set<std::string_view> cells;
  bool unusual = false;
  for (const Record& record : sample.records) {
    if (column >= record.width()) continue;
    const std::string_view cell = record.cells[column];
    const auto value = plain_number(cell, decimal);
    if (!value || !cells.insert(cell).second || cell == spelling_of(*value, decimal)) continue;
    if (std::ranges::all_of(cell, is_digit)) return true;
    unusual = true;
  }
  return unusual && cells.size() <= kFewValues;
}

DelimitedReader::DelimitedReader(const std::string& file, Chunk& text, bool ends,
                                 const Reading& reading)
    : reading_(reading),
      head_{.files = {file}},
      shape_(sniff_table(file, text, ends, reading.options, reading.expected, head_.notes)),
      footer_cut_(ends) {
  const Dialect dialect = shape_.layout.dialect;
  head_.has_header = shape_.has_header;
  head_.decimal_mark = dialect.decimal;
  name_columns(shape_, head_);
  if (reading.share.value_or(Share{}).index > 0) head_.notes.clear();
  const std::vector<bool> wanted = reading.expected.text_columns(head_);
  const Sample sample =
      reading.batching.keep_spellings ? take_sample(shape_.body, dialect.separator) : Sample();
  for (Index i = 0; i < std::ssize(wanted); ++i) {
    if (wanted[i] || spelling_matters(sample, i, dialect.decimal))
      shape_.layout.kinds[i] = CellKind::text;
  }
  kinds_ = shape_.layout.kinds;
  text = shape_.body;
}

Table DelimitedReader::read(Chunk& text, Stretch stretch) {
  Table start = head_;
  if (stretch.last && !footer_cut_) {
    shape_.body = text;
    drop_footer(shape_, head_.files[0], start.notes);
    text = shape_.body;
  }
  RowLayout layout = {shape_.layout.dialect, kinds_, shape_.layout.header};
  Table table;
  const auto parse = [&] {
    table = start;
    return read_rows(text, stretch.bytes, reading_.options.chunk_bytes, layout, table,
                     reading_.executor);
  };
  RowsRead read = parse();
  if (!stretch.whole && mark_gaps_as_text(table, layout)) read = parse();
  text = read.rest;
  head_.notes.clear();
  // The next batch is likely to hold what this one does, and is then parsed only once.
  for (Index i = 0; i < layout.width() && !stretch.last; ++i) {
    const bool text_again =
        table.columns[i].is_text && !is_numeric(table.columns[i], layout.dialect.decimal);
    kinds_[i] = text_again ? CellKind::text : shape_.layout.kinds[i];
  }
  skipped_.add(read.skipped);
  if (stretch.last) note_skipped(skipped_, table);
  if (stretch.last && width_ == 0 && !reading_.share) drop_row_of_sums(table);
  if (width_ == 0) {
    const Index fewest = shape_.has_header ? 1 : std::max<Index>(1, reading_.expected.width);
    width_ = width_without_empty_tail(shape_, fewest, table);
  }
  cut_to_width(width_, table);
  check_utf8(table, reading_.executor);
  refuse_second_header(shape_, table);
  return table;
}

}  // namespace ogive
