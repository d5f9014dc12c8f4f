#include "engine/table/survey.h"

#include <algorithm>

#include "engine/table/cells.h"
#include "engine/table/numbers.h"
#include "engine/table/sparse_features.h"
#include "engine/table/unicode.h"
#include "kernels/rows.h"

namespace ogive {
namespace {

// What a column is in the pieces.
constexpr std::uint8_t kNumbers = 1;
constexpr std::uint8_t kText = 2;
constexpr std::uint8_t kMoreThanGaps = 4;

struct Extent {
  std::vector<std::string> files = {};
  Index rows = 0;
  bool decimal_comma = false;
  std::vector<std::uint8_t> kinds = {};
  Index entries = 0;
  bool has_index_0 = false;
  Index largest_index = 0;

  void fields(auto& visit) {
    visit(files, rows, decimal_comma, kinds, entries, has_index_0, largest_index);
  }
  void merge(const Extent& later) {
    if (files.empty()) files = later.files;
    rows += later.rows;
    decimal_comma = decimal_comma || later.decimal_comma;
    kinds.resize(later.kinds.size());
    for (std::size_t i = 0; i < kinds.size(); ++i) kinds[i] |= later.kinds[i];
    entries += later.entries;
    has_index_0 = has_index_0 || later.has_index_0;
    largest_index = std::max(largest_index, later.largest_index);
  }
};

Extent extent_of(const Table& table) {
  Extent extent = {table.files, table.rows, table.decimal_mark == ','};
  const auto is_gap = [](const std::string& level) { return means_missing_number(trimmed(level)); };
  for (const Column& column : table.columns) {
    const std::uint8_t text =
        std::ranges::all_of(column.levels, is_gap) ? kText : kText | kMoreThanGaps;
    extent.kinds.push_back(column.is_text ? text : table.rows > 0 ? kNumbers : 0);
  }
  if (const auto& indices = table.feature_indices; indices && indices->count > 0) {
    extent.entries = kernels::row_start(table.features, table.rows);
    extent.has_index_0 = indices->of_column(0) == 0;
    extent.largest_index = indices->of_column(indices->count - 1);
  }
  return extent;
}

// A rising list with no repeats, once it is settled.
struct UsedIndices {
  std::vector<Index> list = {};
  std::size_t settled = 0;

  void fields(auto& visit) { visit(list); }
  void settle() {
    const auto middle = list.begin() + static_cast<Index>(settled);
    if (!std::is_sorted(middle, list.end())) std::sort(middle, list.end());
    std::vector<Index> all(list.size());
    std::merge(list.begin(), middle, middle, list.end(), all.begin());
    list = std::move(all);
    list.erase(std::unique(list.begin(), list.end()), list.end());
    settled = list.size();
  }
  void merge(const UsedIndices& later) {
    settled = list.size();
    list.insert(list.end(), later.list.begin(), later.list.end());
    settle();
  }
};

std::vector<Index> used_indices(const Pieces& pieces, const Peers& peers) {
  UsedIndices used;
  pieces.for_each([&](const Table& table) {
    const FeatureIndices& indices = table.feature_indices.value();
    used.list.insert(used.list.end(), indices.listed.begin(), indices.listed.end());
    if (indices.listed.empty()) {
      kernels::for_each_entry(table.features, {0, table.rows}, [&](Index, Index column, double) {
        used.list.push_back(indices.of_column(column));
      });
    }
    if (used.list.size() > 2 * used.settled) used.settle();
  });
  used.settle();
  merge_ranks(peers, used);
  return std::move(used.list);
}

FeatureIndices indices_of(const Pieces& pieces, const Extent& extent, Index hash_bits,
                          const Peers& peers) {
  FeatureIndices indices = {.first = extent.has_index_0 ? 0 : 1};
  indices.count = extent.largest_index + 1 - indices.first;
  if (hash_bits > 0 && extent.largest_index >= Index{1} << hash_bits) {
    return {.count = Index{1} << hash_bits, .first = 0, .hash_bits = hash_bits};
  }
  if (!worth_listing(extent.largest_index, extent.entries)) return indices;
  indices.listed = used_indices(pieces, peers);
  indices.count = std::ssize(indices.listed);
  return indices;
}

}  // namespace

Survey survey(const Pieces& pieces, Index hash_bits, const Peers& peers) {
  std::optional<Table> head;
  Extent extent;
  pieces.for_each([&](const Table& table) {
    check_shape(table);
    if (!head) head = head_of(table);
    extent.merge(extent_of(table));
  });
  merge_ranks(peers, extent);
  Survey result = {std::move(head.value())};
  result.head.files = extent.files;
  result.head.rows = extent.rows;
  result.head.decimal_mark = extent.decimal_comma ? ',' : '.';
  for (std::size_t i = 0; i < extent.kinds.size(); ++i) {
    const std::uint8_t kind = extent.kinds[i];
    result.head.columns[i].is_text = kind == kText || (kind & kMoreThanGaps) != 0;
    result.mixed.push_back(kind == (kNumbers | kText | kMoreThanGaps));
  }
  if (result.head.feature_indices) {
    result.head.feature_indices = indices_of(pieces, extent, hash_bits, peers);
  }
  return result;
}

}  // namespace ogive
