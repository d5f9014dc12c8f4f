#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>

#include "engine/io/feature_indices.h"
#include "engine/io/readers.h"
#include "engine/table/cells.h"
#include "engine/table/dictionary.h"
#include "engine/table/match_columns.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

struct JoinedData {
  /// Column after column.
  Buffer<double> cells = {};
  OwnedMatrix features = {};
};

// The positions in `table` of the columns of `first`.
std::vector<Index> align(const Table& first, const Table& table) {
  const auto fail = [&](std::string_view difference) {
    throw InputError(fmt::format("{} and {} cannot be read as one: {}", name_of(first),
                                 name_of(table), difference));
  };
  if (first.feature_indices.has_value() != table.feature_indices.has_value()) {
    fail("only one is LIBSVM data");
  }
  if (table.columns.size() != first.columns.size() && !(first.has_header && table.has_header)) {
    fail(fmt::format("they have {} and {} columns", first.columns.size(), table.columns.size()));
  }
  Encoding names = {.has_header = first.has_header, .feature_indices = first.feature_indices};
  for (const Column& column : first.columns) names.columns.push_back({.name = column.name});
  std::vector<Index> matches = match_columns(names, table);
  const auto lacking = std::find(matches.begin(), matches.end(), kNoColumn);
  if (lacking != matches.end()) {
    fail("the second lacks the column " + in_quotes(first.columns[lacking - matches.begin()].name));
  }
  return matches;
}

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
    const TextColumn text(*part);
    std::vector<double> codes;
    for (std::string level : text->levels) {
      if (!part->is_text) std::replace(level.begin(), level.end(), '.', decimal);
      codes.push_back(levels.add_copy(level));
    }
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
    const auto* columns = static_cast<const std::int32_t*>(table.features.indices);
    const auto* values = static_cast<const double*>(table.features.values);
    const FeatureIndices& indices = table.feature_indices.value();
    const Index offset = matrix.starts.back();
    for (Index row = 1; row <= table.rows; ++row) matrix.starts.push_back(offset + starts[row]);
    for (Index i = 0; i < entries(table); ++i) {
      const Index index = indices.of_column(columns[i]);
      smallest = std::min(smallest, index);
      largest = std::max(largest, index);
      matrix.indices[offset + i] = static_cast<std::int32_t>(index - 1);
      if (!all_ones) matrix.values[offset + i] = values != nullptr ? values[i] : 1;
    }
  }
  return assign_columns(matrix, smallest == 0, largest);
}

}  // namespace

Table concatenate(const std::vector<Table>& tables, const Executor& executor) {
  const Table& first = tables.at(0);
  Table all = {.has_header = first.has_header};
  std::vector<std::vector<const Column*>> parts(first.columns.size());
  for (const Table& table : tables) {
    const std::vector<Index> matches = align(first, table);
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i].push_back(&table.columns[matches[i]]);
    for (const RowOrigin& origin : table.origins) {
      all.origins.push_back({all.rows + origin.first_row, std::ssize(all.files), origin.line});
    }
    all.files.push_back(name_of(table));
    all.notes.insert(all.notes.end(), table.notes.begin(), table.notes.end());
    if (table.columns.size() > parts.size()) {
      all.notes.push_back(fmt::format(
          "{}: left out {} that {} lacks", name_of(table),
          count_of(std::ssize(table.columns) - std::ssize(parts), "column"), name_of(first)));
    }
    if (table.decimal_mark == ',') all.decimal_mark = ',';
    all.rows += table.rows;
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
