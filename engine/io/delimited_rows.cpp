#include "engine/io/delimited_rows.h"

#include "engine/io/text_columns.h"
#include "engine/runtime/buffer.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

struct Storage {
  Buffer<double> numbers = {};
  Buffer<std::int32_t> codes = {};
};

struct ParsedRows {
  std::shared_ptr<Storage> storage = std::make_shared<Storage>();
  std::vector<DelimitedChunk> parts = {};
  /// Where each part's rows were put, and then the room in all.
  std::vector<Index> first_rows = {0};
};

// Chunks are parsed as if each began a row. One that turns out to begin inside a quoted cell is
// parsed again, from where the row before it ends.
ParsedRows parse(const std::vector<Chunk>& chunks, const char* text_end, const RowLayout& layout,
                 std::string_view file, const Executor& executor) {
  ParsedRows rows;
  for (const Chunk& chunk : chunks) {
    rows.first_rows.push_back(rows.first_rows.back() + most_rows(chunk, layout));
  }
  if (chunks.empty()) return rows;
  const Index room = rows.first_rows.back();
  const Index numbers = layout.width() - layout.texts();
  Storage& storage = *rows.storage;
  storage.numbers.resize(room * numbers);
  // With no text column, rows still step through this, but never touch it.
  storage.codes.resize(room * std::max<Index>(layout.texts(), 1));
  rows.parts.resize(chunks.size());
  const auto end_of = [](const Chunk& chunk) { return chunk.text.data() + chunk.text.size(); };
  const auto parse_part = [&](Index i, const Chunk& chunk) {
    const Index row = rows.first_rows[i];
    rows.parts[i] = parse_delimited_chunk(
        chunk, text_end, layout,
        {storage.numbers.data() + row * numbers, storage.codes.data() + row, room});
  };
  executor.for_each(std::ssize(chunks), 10 * static_cast<double>(room * layout.width()),
                    [&](Index i) { parse_part(i, chunks[i]); });
  for (Index i = 0; i < std::ssize(chunks); ++i) {
    if (i > 0 && rows.parts[i - 1].end != chunks[i].text.data()) {
      const DelimitedChunk& before = rows.parts[i - 1];
      parse_part(i, {{before.end, std::max(before.end, end_of(chunks[i]))}, before.end_line});
    }
    if (const auto& error = rows.parts[i].error) fail_at_line(file, *error);
  }
  return rows;
}

// Marks the columns in which the first rows showed only numbers, and later ones show more.
bool find_more_text(const ParsedRows& rows, RowLayout& layout) {
  const Index texts = layout.texts();
  for (const DelimitedChunk& part : rows.parts) {
    for (Index i = 0; i < layout.width(); ++i) {
      if (part.not_numeric[i]) layout.kinds[i] = CellKind::text;
    }
  }
  return layout.texts() > texts;
}

// Closes the gaps that empty and multi-line rows left.
void join_numbers(const ParsedRows& rows, Index numbers, Table& table) {
  double* values = rows.storage->numbers.data();
  for (std::size_t i = 0; i < rows.parts.size(); ++i) {
    const DelimitedChunk& part = rows.parts[i];
    if (const double* from = values + rows.first_rows[i] * numbers;
        rows.first_rows[i] != table.rows) {
      std::copy(from, from + part.rows * numbers, values + table.rows * numbers);
    }
    for (const RowOrigin& origin : part.origins) {
      add_origin(table.origins, {.first_row = table.rows + origin.first_row, .line = origin.line});
    }
    table.rows += part.rows;
  }
}

void join_text(const ParsedRows& rows, Index text, Column& column) {
  std::vector<const Dictionary*> parts;
  for (const DelimitedChunk& part : rows.parts) parts.push_back(&part.dictionaries[text]);
  const auto final_codes = merge_levels(parts, column);
  std::int32_t* codes = rows.storage->codes.data() + text * rows.first_rows.back();
  std::int32_t* out = codes;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::int32_t* from = codes + rows.first_rows[i];
    out = std::transform(from, from + rows.parts[i].rows, out,
                         [to = final_codes[i].data()](std::int32_t code) { return to[code]; });
  }
  column.values = MatrixView::row_major(codes, out - codes, 1);
}

}  // namespace

RowsRead read_rows(const Chunk& text, Index bytes, Index chunk_bytes, RowLayout layout,
                   Table& table, const Executor& executor) {
  const char* const end = text.text.data() + text.text.size();
  const auto chunks = split_into_chunks({text.text.substr(0, bytes), text.first_line},
                                        name_of(table), chunk_bytes, {}, executor);
  ParsedRows rows = parse(chunks, end, layout, name_of(table), executor);
  if (find_more_text(rows, layout)) {
    rows = {};
    rows = parse(chunks, end, layout, name_of(table), executor);
  }
  const Index numbers = layout.width() - layout.texts();
  join_numbers(rows, numbers, table);
  std::vector<Column*> texts;
  for (Index i = 0; i < layout.width(); ++i) {
    if (layout.kinds[i] == CellKind::text) {
      texts.push_back(&table.columns[i]);
      continue;
    }
    const double* first = table.rows > 0 ? &rows.storage->numbers[i - std::ssize(texts)] : nullptr;
    table.columns[i].values = MatrixView::strided(first, table.rows, 1, numbers, 1);
  }
  executor.for_each(std::ssize(texts), 2 * static_cast<double>(table.rows * std::ssize(texts)),
                    [&](Index i) { join_text(rows, i, *texts[i]); });
  table.storage = rows.storage;
  RowsRead read = {text};
  for (const DelimitedChunk& part : rows.parts) {
    read.rest = {{part.end, end}, part.end_line};
    read.skipped.add(part.skipped);
  }
  return read;
}

}  // namespace ogive
