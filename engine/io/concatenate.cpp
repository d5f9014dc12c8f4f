#include <algorithm>

#include "engine/io/feature_indices.h"
#include "engine/io/readers.h"
#include "engine/table/cells.h"
#include "engine/table/dictionary.h"
#include "engine/table/pieces.h"
#include "kernels/rows.h"

namespace ogive {
namespace {

struct JoinedData {
  /// Column after column.
  Buffer<double> cells = {};
  OwnedMatrix features = {};
};

void join_column(const std::vector<const Column*>& parts, char decimal, Column& column,
                 double* out) {
  column.is_text =
      std::any_of(parts.begin(), parts.end(), [](auto* part) { return part->is_text; });
  Dictionary levels;
  for (const Column* part : parts) {
    const auto copy = [&](const Cells& cells) {
      cells.for_each({part->values.rows}, [&](Index /*row*/, double value) { *out++ = value; });
    };
    if (!column.is_text) {
      copy(Cells(*part));
      continue;
    }
    const TextColumn text(*part, decimal);
    std::vector<double> codes;
    for (const std::string& level : text->levels) codes.push_back(levels.add_copy(level));
    copy(Cells(*text, std::move(codes)));
  }
  column.levels = levels.strings();
}

FeatureIndices join_features(const std::vector<Table>& tables, OwnedMatrix& matrix) {
  const auto entries = [](const Table& table) {
    return static_cast<const Index*>(table.features.starts)[table.rows];
  };
  Index total = 0;
  bool all_ones = true;
  for (const Table& table : tables) {
    total += entries(table);
    all_ones = all_ones && table.features.values == nullptr;
  }
  matrix.starts.assign(1, 0);
  matrix.indices.resize(total);
  matrix.values.resize(all_ones ? 0 : total);
  Index smallest = 1;
  Index largest = 0;
  for (const Table& table : tables) {
    const auto* starts = static_cast<const Index*>(table.features.starts);
    const FeatureIndices& indices = table.feature_indices.value();
    const Index offset = matrix.starts.back();
    for (Index row = 1; row <= table.rows; ++row) matrix.starts.push_back(offset + starts[row]);
    Index at = offset;
    kernels::for_each_entry(table.features, {0, table.rows},
                            [&](Index, Index column, double value) {
                              const Index index = indices.of_column(column);
                              smallest = std::min(smallest, index);
                              largest = std::max(largest, index);
                              if (!all_ones) matrix.values[at] = value;
                              matrix.indices[at++] = static_cast<std::int32_t>(index - 1);
                            });
  }
  return assign_columns(matrix, smallest == 0, largest, /*whole=*/true);
}

}  // namespace

Table concatenate(const std::vector<Table>& tables, const Executor& executor) {
  const Table& first = tables.at(0);
  Table all = {.has_header = first.has_header};
  std::vector<std::vector<const Column*>> parts(first.columns.size());
  for (const Table& table : tables) {
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i].push_back(&table.columns[i]);
    add_places(table, {table.rows}, all);
    all.notes.insert(all.notes.end(), table.notes.begin(), table.notes.end());
    if (table.decimal_mark == ',') all.decimal_mark = ',';
  }
  const auto data = std::make_shared<JoinedData>();
  data->cells.resize(all.rows * parts.size());
  all.columns.resize(parts.size());
  executor.for_each(std::ssize(parts), static_cast<double>(data->cells.size()), [&](Index i) {
    double* cells = data->cells.data() + i * all.rows;
    all.columns[i] = {first.columns[i].name, MatrixView::row_major(cells, all.rows, 1)};
    join_column(parts[i], all.decimal_mark, all.columns[i], cells);
  });
  if (first.feature_indices) {
    data->features.rows = all.rows;
    all.feature_indices = join_features(tables, data->features);
    all.features = data->features.view();
  }
  all.storage = data;
  return all;
}

}  // namespace ogive
