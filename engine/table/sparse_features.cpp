#include "engine/table/sparse_features.h"

#include <numeric>

#include "engine/runtime/limits.h"
#include "kernels/rows.h"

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

using Entries = std::vector<std::pair<Index, double>>;

// Shows a row's entries in their new columns, which rise.
struct Renumbering {
  const MatrixView& features;
  const FeatureIndices& from;
  const FeatureIndices& to;

  template <class Visit>
  void for_each(Index row, Entries& scratch, const Visit& visit) const {
    if (to.hash_bits == 0) {
      return kernels::for_each_entry(features, {row, 1}, [&](Index, Index old, double value) {
        if (const Index column = column_of(to, from.of_column(old)); column >= 0)
          visit(column, value);
      });
    }
    scratch.clear();
    kernels::for_each_entry(features, {row, 1}, [&](Index, Index old, double value) {
      scratch.emplace_back(from.of_column(old) & (to.count - 1), value);
    });
    std::sort(scratch.begin(), scratch.end());
    for (auto entry = scratch.begin(); entry != scratch.end();) {
      const Index column = entry->first;
      double sum = 0;
      for (; entry != scratch.end() && entry->first == column; ++entry) sum += entry->second;
      visit(column, sum);
    }
  }
};

}  // namespace

bool worth_listing(Index largest_index, Index entries) {
  // Up to here, or to the number of entries, unused columns cost less than listing the used ones.
  constexpr Index kFreeColumns = Index{1} << 20;
  return largest_index > std::clamp(entries, kFreeColumns, kMostTerms - 1);
}

bool is_prefix(const FeatureIndices& from, const FeatureIndices& to) {
  return from.listed.empty() && to.listed.empty() ? from.first == to.first && from.count <= to.count
                                                  : from == to;
}

Index append_features(const Table& table, const Rows& rows, const FeatureIndices& to,
                      const Executor& executor, OwnedMatrix& matrix) {
  const Renumbering renumbering = {table.features, table.feature_indices.value(), to};
  const bool same = is_prefix(renumbering.from, to);
  const auto* old_starts = static_cast<const Index*>(table.features.starts);
  const auto old_size = [&](Index row) {
    return old_starts[rows.source(row) + 1] - old_starts[rows.source(row)];
  };
  Index* const starts = matrix.add_sparse_rows(rows.count, to.count);
  const RowParts parts(rows.count, old_starts[table.rows] / std::max<Index>(table.rows, 1) + 1);
  parts.for_each_block(executor, [&](Index /*part*/, Index first, Index count) {
    Entries scratch;
    for (Index row = first; row < first + count; ++row) {
      Index size = same ? old_size(row) : 0;
      if (!same) renumbering.for_each(rows.source(row), scratch, [&](Index, double) { ++size; });
      starts[row + 1] = size;
    }
  });
  std::partial_sum(starts, starts + rows.count + 1, starts);
  matrix.indices.resize(starts[rows.count]);
  if (table.features.values != nullptr || !matrix.values.empty() || to.hash_bits > 0) {
    matrix.values.resize(starts[0], 1.0);
    matrix.values.resize(starts[rows.count]);
  }
  std::int32_t* const indices = matrix.indices.data();
  double* const values = matrix.values.empty() ? nullptr : matrix.values.data();
  parts.for_each_block(executor, [&](Index /*part*/, Index first, Index count) {
    Index at = starts[first];
    if (same && rows.kept.empty()) {
      return kernels::with_sparse_types(table.features, [&](auto old_values, const auto* old) {
        const Index begin = old_starts[first];
        const Index size = old_starts[first + count] - begin;
        std::copy_n(old + begin, size, indices + at);
        for (Index i = 0; values != nullptr && i < size; ++i)
          values[at + i] = old_values[begin + i];
      });
    }
    Entries scratch;
    for (Index row = first; row < first + count; ++row) {
      renumbering.for_each(rows.source(row), scratch, [&](Index column, double value) {
        if (values != nullptr) values[at] = value;
        indices[at++] = static_cast<std::int32_t>(column);
      });
    }
  });
  if (same || to.hash_bits > 0) return 0;
  Index unknown = starts[0] - starts[rows.count];
  for (Index row = 0; row < rows.count; ++row) unknown += old_size(row);
  return unknown;
}

}  // namespace ogive
