#include "engine/io/sniff.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>

#include "engine/io/text_columns.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

char chosen_separator(const std::string& name) {
  if (name == "tab" || name == "\\t") return '\t';
  if (name == "space") return kSpaces;
  if (name.size() != 1 || is_digit(name[0]) || is_line_end(name[0]) ||
      std::string_view("\".+-").find(name[0]) != std::string_view::npos) {
    throw OptionError(fmt::format(
        "--separator must be tab, space, or one character that is no part of a number, not {}",
        in_quotes(name)));
  }
  return name[0];
}

std::vector<CellKind> kinds_of(Records rows, const Record& header, Index width, char decimal) {
  std::vector<CellKind> kinds(width, CellKind::whole);
  for (const Record& row : rows) {
    if (row.width() != width || row.cells == header.cells) continue;
    for (Index i = 0; i < width; ++i) {
      const std::string_view cell = row.cells[i];
      if (kinds[i] == CellKind::text || cell.empty()) continue;
      if (!plain_number(cell, decimal)) {
        if (!means_missing_number(cell)) kinds[i] = CellKind::text;
      } else if (double value = 0; scan_whole_number(cell.data(), cell.data() + cell.size(),
                                                     value) != cell.data() + cell.size()) {
        kinds[i] = CellKind::number;
      }
    }
  }
  return kinds;
}

std::string describe(const TableShape& shape, FirstRow first_row) {
  const char separator = shape.layout.dialect.separator;
  std::string text = separator == kNoSeparator ? "one column"
                     : separator == kSpaces    ? "separated by spaces"
                     : separator == '\t'       ? "separated by tabs"
                                               : "separated by " + in_quotes({&separator, 1});
  if (shape.layout.dialect.decimal == ',') text += ", with decimal commas";
  if (first_row == FirstRow::data) return text + "; no header, so columns are named from 1";
  if (first_row == FirstRow::header) return text + "; the first row is a header";
  return text + "; the first row is taken as a header (if it is data, pass --no-header)";
}

}  // namespace

TableShape sniff_table(const std::string& file, const Chunk& text, bool ends,
                       const ReadOptions& options, const Expectations& expected, Notes& notes) {
  TableShape shape = {.body = text};
  Chunk& body = shape.body;
  std::string separator = options.separator;
  if (body.text.starts_with("sep=") && body.text.size() > 5 && is_line_end(body.text[5])) {
    if (separator.empty()) separator = body.text[4];
    body.skip_line();
  }
  shape.layout.dialect.separator =
      separator.empty() ? sniff_separator(body, expected) : chosen_separator(separator);

  Sample sample = take_sample(body, shape.layout.dialect.separator);
  if (sample.error) fail_at_line(file, *sample.error);
  if (sample.records.empty()) throw InputError(fmt::format("{} is empty", file));
  Index width = sample.usual_width();
  if (options.header != false)
    mend_header(sample.records, width, shape.layout.dialect.separator, file, notes);
  Records rows = sample.records;
  const std::size_t titles = options.skip_lines ? 0 : count_title_rows(rows, width, expected);
  if (titles > 0) {
    notes.push_back(fmt::format("{}: skipped {} above the table, which starts on line {}", file,
                                count_of(static_cast<Index>(titles), "title row"),
                                rows[titles].line));
  }
  rows = rows.subspan(titles);
  const Record& first = rows[0];
  const Record* above = &first;
  // A first row of another width than most may be the header that the others break.
  if (first.width() != width && std::none_of(first.cells.begin(), first.cells.end(), is_quantity)) {
    width = first.width();
  }
  FirstRow first_row = options.header == true ? FirstRow::header : FirstRow::data;
  if (!options.header) first_row = judge_first_row(rows, width, expected);
  shape.has_header = first_row != FirstRow::data;
  if (shape.has_header) {
    for (const std::string_view cell : first.cells) {
      if (!is_utf8(cell)) fail_at_line(file, {first.line, not_utf8(cell)});
      shape.names.push_back(canonical(
          Cell{.text = cell, .escaped = cell.find("\"\"") != std::string_view::npos}.unescaped()));
    }
    width = first.width();
    rows = rows.subspan(1);
    if (!rows.empty() && is_rule(rows[0])) {
      above = &rows.front();
      notes.push_back(fmt::format("{}: skipped line {}, which has only dashes", file, above->line));
      rows = rows.subspan(1);
    }
  }
  shape.names.resize(width);
  body = {{shape.has_header ? above->end : first.begin, body.text.data() + body.text.size()},
          shape.has_header ? above->next_line : first.line};

  shape.layout.dialect.decimal =
      options.decimal.empty() ? sniff_decimal(file, body, rows, shape.layout.dialect.separator)
                              : options.decimal[0];
  notes.push_back(fmt::format("{}: {}", file, describe(shape, first_row)));
  if (ends) drop_footer(shape, file, notes);
  while (!rows.empty() && rows.back().begin >= body.text.data() + body.text.size()) {
    rows = rows.first(rows.size() - 1);
  }
  shape.layout.kinds =
      kinds_of(rows, shape.has_header ? first : Record{}, width, shape.layout.dialect.decimal);
  // Among words alone, a row like the first may show that it was no header.
  if (shape.has_header && shape.layout.texts() < width) {
    const std::string_view line(first.begin, first.end);
    shape.layout.header = line.substr(0, line.find_last_not_of("\r\n") + 1);
  }
  return shape;
}

}  // namespace ogive
