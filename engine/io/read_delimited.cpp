#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "engine/io/delimited_chunk.h"
#include "engine/io/readers.h"
#include "engine/io/sniff.h"
#include "engine/io/text_columns.h"
#include "engine/table/cells.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

struct ParsedBody {
  RowLayout layout;
  Buffer<double> cells = {};
  std::vector<DelimitedChunk> parts = {};
  /// Where each part's rows are in `cells`.
  std::vector<Index> first_rows = {0};
};

// Chunks are parsed as if each began a row. One that turns out to begin inside a quoted cell is
// parsed again, from where the row before it ends.
ParsedBody parse_body(const TableShape& shape, const std::vector<Chunk>& chunks,
                      std::string_view file, const Executor& executor) {
  ParsedBody body = {.layout = {shape.dialect, shape.is_text}};
  const Index width = std::ssize(shape.is_text);
  for (const Chunk& chunk : chunks) {
    body.first_rows.push_back(body.first_rows.back() + most_rows(chunk, body.layout));
  }
  body.cells.resize(body.first_rows.back() * width);
  body.parts.resize(chunks.size());
  const std::string_view text = shape.body.text;
  const auto parse = [&](Index i, const Chunk& chunk) {
    body.parts[i] = parse_delimited_chunk(chunk, text.data() + text.size(), body.layout,
                                          body.cells.data() + body.first_rows[i] * width);
  };
  executor.for_each(std::ssize(chunks), static_cast<double>(text.size()),
                    [&](Index i) { parse(i, chunks[i]); });
  for (Index i = 0; i < std::ssize(chunks); ++i) {
    if (i > 0 && body.parts[i - 1].end != chunks[i].text.data()) {
      const DelimitedChunk& before = body.parts[i - 1];
      const char* end = std::max(before.end, chunks[i].text.data() + chunks[i].text.size());
      parse(i, {{before.end, end}, before.end_line});
    }
    if (const auto& error = body.parts[i].error) fail_at_line(file, *error);
  }
  return body;
}

// Marks the columns in which the first rows showed only numbers, and later ones show more.
bool find_more_text(const ParsedBody& body, std::vector<bool>& is_text) {
  bool found = false;
  for (const DelimitedChunk& part : body.parts) {
    for (std::size_t i = 0; i < is_text.size(); ++i) {
      if (part.not_numeric[i]) found = is_text[i] = true;
    }
  }
  return found;
}

void unify_codes(ParsedBody& body, Table& table, const Executor& executor) {
  const RowLayout& layout = body.layout;
  const Index width = std::ssize(layout.slots);
  std::vector<std::vector<std::vector<std::int32_t>>> codes(width - layout.numbers);
  double levels = 0;
  for (const DelimitedChunk& part : body.parts) {
    for (const Dictionary& dictionary : part.dictionaries)
      levels += static_cast<double>(dictionary.size());
  }
  executor.for_each(width, 20 * levels, [&](Index column) {
    const Index text = layout.slots[column] - layout.numbers;
    if (text < 0) return;
    std::vector<const Dictionary*> parts;
    for (const DelimitedChunk& part : body.parts) parts.push_back(&part.dictionaries[text]);
    codes[text] = merge_levels(parts, table.columns[column]);
  });
  const auto cells = static_cast<double>(body.first_rows.back() * std::ssize(codes));
  executor.for_each(codes.empty() ? 0 : std::ssize(body.parts), cells, [&](Index part) {
    double* row = body.cells.data() + body.first_rows[part] * width + layout.numbers;
    for (Index i = 0; i < body.parts[part].rows; ++i, row += width) {
      for (std::size_t text = 0; text < codes.size(); ++text) {
        row[text] = codes[text][part][static_cast<Index>(row[text])];
      }
    }
  });
}

// Closes the gaps that empty and multi-line rows left, and hands the cells to the table.
void adopt_rows(ParsedBody& body, Table& table) {
  const Index width = std::ssize(body.layout.slots);
  const auto cells = std::make_shared<Buffer<double>>(std::move(body.cells));
  Index empty_rows = 0;
  for (std::size_t i = 0; i < body.parts.size(); ++i) {
    const DelimitedChunk& part = body.parts[i];
    if (body.first_rows[i] != table.rows) {
      std::memmove(cells->data() + table.rows * width, cells->data() + body.first_rows[i] * width,
                   part.rows * width * sizeof(double));
    }
    for (const RowOrigin& origin : part.origins) {
      add_origin(table.origins, {.first_row = table.rows + origin.first_row, .line = origin.line});
    }
    table.rows += part.rows;
    empty_rows += part.empty_rows;
  }
  for (Index i = 0; i < width; ++i) {
    const double* first = table.rows > 0 ? cells->data() + body.layout.slots[i] : nullptr;
    table.columns[i].values = MatrixView::strided(first, table.rows, 1, width, 1);
  }
  table.storage = cells;
  if (empty_rows == 0) return;
  table.notes.push_back(fmt::format("{}: skipped {} in which every cell is empty", table.files[0],
                                    count_of(empty_rows, "row")));
}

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

}  // namespace

Table read_delimited(const Input& input, const ReadOptions& options, const Expectations& expected,
                     const Executor& executor) {
  Table table = {.files = {input.name}};
  TableShape shape = sniff_table(input, options, expected, table.notes);
  table.has_header = shape.has_header;
  table.decimal_mark = shape.dialect.decimal;
  name_columns(shape, table);
  const std::vector<bool> wanted = expected.text_columns(table);
  for (std::size_t i = 0; i < wanted.size(); ++i) shape.is_text[i] = shape.is_text[i] || wanted[i];

  const auto chunks = split_into_chunks(shape.body, input.name, options.chunk_bytes, {}, executor);
  ParsedBody body = parse_body(shape, chunks, input.name, executor);
  if (find_more_text(body, shape.is_text)) {
    body.cells = Buffer<double>();
    body = parse_body(shape, chunks, input.name, executor);
  }
  unify_codes(body, table, executor);
  adopt_rows(body, table);
  drop_empty_tail(shape, shape.has_header ? 1 : std::max<Index>(1, expected.width), table);
  check_utf8(table, executor);
  return table;
}

}  // namespace ogive
