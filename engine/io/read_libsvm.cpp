#include <algorithm>
#include <cstring>
#include <set>

#include "engine/io/feature_indices.h"
#include "engine/io/libsvm_chunk.h"
#include "engine/io/readers.h"
#include "engine/io/text_columns.h"
#include "engine/table/numbers.h"

namespace ogive {
namespace {

struct SparseData {
  OwnedMatrix features = {};
  Buffer<double> labels = {};
};

template <class T>
void move_down(Buffer<T>& buffer, Index from, Index count, Index to) {
  if (from != to) std::memmove(buffer.data() + to, buffer.data() + from, count * sizeof(T));
}

// All but many different numbers may be the names of classes.
bool has_named_labels(const Chunk& text) {
  const Sample sample = take_sample(text, kSpaces);
  std::set<std::string_view> labels;
  for (const Record& record : sample.records) labels.insert(record.cells[0]);
  const auto is_number = [](std::string_view label) { return plain_number(label).has_value(); };
  return labels.size() <= std::max<std::size_t>(sample.records.size() / 2, 5) ||
         !std::ranges::all_of(labels, is_number);
}

}  // namespace

Table read_libsvm(const std::string& file, Chunk& text, Stretch stretch, const Reading& reading) {
  const Executor& executor = reading.executor;
  Table table = {.columns = {{.name = "label"}},
                 .has_header = false,
                 .feature_indices = FeatureIndices{},
                 .files = {file}};
  const bool text_labels = reading.expected.text_columns(table).at(0) ||
                           (reading.batching.keep_spellings && has_named_labels(text));
  const auto chunks = split_into_chunks({text.text.substr(0, stretch.bytes), text.first_line}, file,
                                        reading.options.chunk_bytes, ':', executor);
  std::vector<Index> first_rows = {0};
  std::vector<Index> first_entries = {0};
  for (const Chunk& chunk : chunks) {
    first_rows.push_back(first_rows.back() + chunk.lines);
    first_entries.push_back(first_entries.back() + chunk.marks);
  }
  const auto data = std::make_shared<SparseData>();
  OwnedMatrix& matrix = data->features;
  data->labels.resize(first_rows.back());
  matrix.starts.resize(first_rows.back() + 1);
  matrix.indices.resize(first_entries.back());
  matrix.values.resize(first_entries.back());

  std::vector<LibsvmChunk> parts(chunks.size());
  executor.for_each(std::ssize(chunks), static_cast<double>(stretch.bytes), [&](Index i) {
    parts[i] = parse_libsvm_chunk(
        chunks[i], text_labels,
        {data->labels.data() + first_rows[i], matrix.starts.data() + first_rows[i] + 1,
         reinterpret_cast<std::uint32_t*>(matrix.indices.data()) + first_entries[i],
         matrix.values.data() + first_entries[i]});
    if (const auto& error = parts[i].error) fail_at_line(file, *error);
  });

  std::vector<const Dictionary*> labels;
  LibsvmChunk all;
  for (const LibsvmChunk& part : parts) {
    labels.push_back(&part.labels);
    all.all_ones = all.all_ones && part.all_ones;
    all.has_index_0 = all.has_index_0 || part.has_index_0;
    all.largest_index = std::max(all.largest_index, part.largest_index);
  }
  std::vector<std::vector<std::int32_t>> codes;
  if (text_labels) codes = merge_levels(labels, table.columns[0]);
  // Closes the gaps that comments and empty lines left.
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const LibsvmChunk& part = parts[i];
    for (Index row = 0; row < part.rows; ++row) {
      const double label = data->labels[first_rows[i] + row];
      data->labels[all.rows + row] = text_labels ? codes[i][static_cast<Index>(label)] : label;
      matrix.starts[all.rows + row + 1] = matrix.starts[first_rows[i] + row + 1] + all.entries;
    }
    move_down(matrix.indices, first_entries[i], part.entries, all.entries);
    if (!part.all_ones) {
      move_down(matrix.values, first_entries[i], part.entries, all.entries);
    } else if (!all.all_ones) {
      std::fill_n(matrix.values.data() + all.entries, part.entries, 1.0);
    }
    for (const RowOrigin& origin : part.origins) {
      add_origin(table.origins, {.first_row = all.rows + origin.first_row, .line = origin.line});
    }
    all.rows += part.rows;
    all.entries += part.entries;
  }
  table.rows = matrix.rows = all.rows;
  matrix.starts[0] = 0;
  matrix.starts.resize(all.rows + 1);
  matrix.indices.resize(all.entries);
  matrix.values.resize(all.entries);
  if (all.all_ones) matrix.values = Buffer<double>();
  table.feature_indices = assign_columns(matrix, all.has_index_0, all.largest_index, stretch.whole);
  table.features = matrix.view();
  table.columns[0].values = MatrixView::row_major(data->labels.data(), all.rows, 1);
  table.storage = data;
  check_utf8(table, executor);
  text = {text.text.substr(stretch.bytes), text.first_line + first_rows.back()};
  return table;
}

}  // namespace ogive
