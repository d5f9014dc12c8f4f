#include "engine/table/sparse_features.h"

#include <numeric>

namespace ogive {
namespace {

// Negative if there is none.
Index column_of(const FeatureIndices& indices, Index index) {
  if (indices.listed.empty()) {
    return index - indices.first < indices.count ? index - indices.first : -1;
  }
  const auto found = std::lower_bound(indices.listed.begin(), indices.listed.end(), index);
  return found != indices.listed.end() && *found == index ? found - indices.listed.begin() : -1;
}

}  // namespace

bool is_prefix(const FeatureIndices& from, const FeatureIndices& to) {
  return from.listed.empty() && to.listed.empty() ? from.first == to.first && from.count <= to.count
                                                  : from == to;
}

OwnedMatrix renumber_features(const Table& table, const Rows& rows, const FeatureIndices& to,
                              const Executor& executor, Index& unknown) {
  const FeatureIndices& from = table.feature_indices.value();
  const auto* starts = static_cast<const Index*>(table.features.starts);
  const auto* indices = static_cast<const std::int32_t*>(table.features.indices);
  const auto* values = static_cast<const double*>(table.features.values);
  OwnedMatrix matrix = {.rows = rows.count, .columns = to.count};
  matrix.starts.resize(rows.count + 1);
  matrix.starts[0] = 0;

  const RowParts parts(rows.count, starts[table.rows] / std::max<Index>(table.rows, 1) + 1);
  // Calls `visit(entry, column)` for the row's entries that have a column.
  const auto for_known = [&](Index row, const auto& visit) {
    const Index source = rows.source(row);
    for (Index entry = starts[source]; entry < starts[source + 1]; ++entry) {
      const Index column = column_of(to, from.of_column(indices[entry]));
      if (column >= 0) visit(entry, column);
    }
  };
  parts.for_each_block(executor, [&](Index /*part*/, Index first, Index count) {
    for (Index row = first; row < first + count; ++row) {
      Index size = 0;
      for_known(row, [&](Index /*entry*/, Index /*column*/) { ++size; });
      matrix.starts[row + 1] = size;
    }
  });
  std::partial_sum(matrix.starts.begin(), matrix.starts.end(), matrix.starts.begin());
  matrix.indices.resize(matrix.starts.back());
  if (values != nullptr) matrix.values.resize(matrix.starts.back());
  parts.for_each_block(executor, [&](Index /*part*/, Index first, Index count) {
    Index at = matrix.starts[first];
    for (Index row = first; row < first + count; ++row) {
      for_known(row, [&](Index entry, Index column) {
        if (values != nullptr) matrix.values[at] = values[entry];
        matrix.indices[at++] = static_cast<std::int32_t>(column);
      });
    }
  });
  unknown = -matrix.starts.back();
  for (Index row = 0; row < rows.count; ++row) {
    unknown += starts[rows.source(row) + 1] - starts[rows.source(row)];
  }
  return matrix;
}

}  // namespace ogive
