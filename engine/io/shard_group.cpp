#include "engine/io/shard_group.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/runtime/limits.h"
#include "engine/runtime/packing.h"
#include "engine/table/cells.h"
#include "kernels/rows.h"

namespace ogive {
namespace {

struct StoredColumn {
  std::string name = {};
  Type type = Type::float64;
  bool is_text = false;
  std::vector<std::string> levels = {};

  void fields(auto& visit) { visit(name, type, is_text, levels); }
};

// What precedes the arrays.
struct Description {
  Index rows = 0;
  bool has_header = true;
  char decimal_mark = '.';
  std::vector<std::string> files = {};
  /// The first row, file and line of each `RowOrigin`.
  std::vector<Index> origins = {};
  Notes notes = {};
  std::vector<StoredColumn> columns = {};
  bool libsvm = false;
  FeatureIndices indices = {};
  Index entries = 0;
  bool has_values = false;
  Type value_type = Type::float64;

  void fields(auto& visit) {
    visit(rows, has_header, decimal_mark, files, origins, notes, columns, libsvm, indices.count,
          indices.first, indices.listed, entries, has_values, value_type);
  }
};

Index size_of(Type type) {
  return kernels::with_type(type, nullptr, [](const auto* value) { return Index{sizeof *value}; });
}

// Where each column begins, then the starts, indices and values of LIBSVM data, then the end.
std::vector<Index> lay_out(const Description& group, Index described) {
  std::vector<Index> offsets = {0};
  const auto add = [&](Index bytes) {
    const Index blocks = (bytes + kGroupAlignment - 1) / kGroupAlignment;
    offsets.push_back(offsets.back() + blocks * kGroupAlignment);
  };
  add(kGroupHeaderBytes + described);
  offsets.erase(offsets.begin());
  for (const StoredColumn& column : group.columns) add(group.rows * size_of(column.type));
  add(group.libsvm ? (group.rows + 1) * size_of(Type::int64) : 0);
  add(group.entries * size_of(Type::int32));
  add(group.has_values ? group.entries * size_of(group.value_type) : 0);
  return offsets;
}

bool is_float(double value) { return !(static_cast<float>(value) != value) || std::isnan(value); }

Type smallest_type(const Column& column) {
  const Cells cells(column);
  const Rows rows = {column.values.rows};
  bool bytes = true;
  bool whole = true;
  bool floats = true;
  std::array<double, kBlockRows> block = {};
  for (Index first = 0; first < rows.count && (whole || floats); first += kBlockRows) {
    const Index count = std::min(kBlockRows, rows.count - first);
    cells.read(rows, first, count, block.data());
    for (Index i = 0; i < count; ++i) {
      const double value = block[i];
      whole = whole && std::abs(value) < 0x1p31 && static_cast<std::int32_t>(value) == value;
      bytes = bytes && value >= 0 && value <= UINT8_MAX;
      floats = floats && is_float(value);
    }
  }
  if (whole) return bytes ? Type::uint8 : Type::int32;
  return floats ? Type::float32 : Type::float64;
}

Description describe(const Table& table, const Executor& executor) {
  Description group = {table.rows, table.has_header, table.decimal_mark, table.files};
  group.notes = table.notes;
  for (const RowOrigin& origin : table.origins) {
    group.origins.insert(group.origins.end(), {origin.first_row, origin.file, origin.line});
  }
  const Index width = std::ssize(table.columns);
  group.columns.resize(width);
  executor.for_each(width, static_cast<double>(table.rows * width), [&](Index i) {
    const Column& column = table.columns[i];
    group.columns[i] = {column.name, smallest_type(column), column.is_text, column.levels};
  });
  if (!table.feature_indices) return group;
  group.libsvm = true;
  group.indices = *table.feature_indices;
  group.entries = kernels::row_start(table.features, table.rows);
  group.has_values = table.features.values != nullptr;
  kernels::with_real_type(table.features, [&](const auto* values) {
    if (values != nullptr && std::all_of(values, values + group.entries, is_float))
      group.value_type = Type::float32;
  });
  return group;
}

template <class From>
void write_as(Type type, const From* values, Index count, char* array, Index first) {
  kernels::with_type(type, nullptr, [&]<class To>(const To* /*unused*/) {
    std::transform(values, values + count, reinterpret_cast<To*>(array) + first,
                   [](From value) { return static_cast<To>(value); });
  });
}

void expect(bool condition) {
  if (!condition) throw InputError("its parts do not fit together");
}

void check(const Description& group, Index bytes) {
  constexpr Index kLastLine = Index{1} << 53;
  const auto is_type = [](Type type) { return type <= Type::uint8; };
  expect(!group.columns.empty() && std::ssize(group.columns) <= kMostTableColumns &&
         std::ranges::all_of(group.columns, is_type, &StoredColumn::type) &&
         group.value_type <= Type::float32 && group.origins.size() % 3 == 0);
  expect(group.rows >= 0 && group.rows <= bytes / std::ssize(group.columns) && group.entries >= 0 &&
         group.entries <= bytes && (group.decimal_mark == '.' || group.decimal_mark == ','));
  for (std::size_t i = 0; i < group.origins.size(); i += 3) {
    expect(i == 0 ? group.origins[i] == 0 : group.origins[i] > group.origins[i - 3]);
    expect(group.origins[i] < group.rows && group.origins[i + 1] >= 0 &&
           group.origins[i + 1] < std::ssize(group.files));
    expect(group.origins[i + 2] >= 0 && group.origins[i + 2] <= kLastLine);
  }
  const FeatureIndices& indices = group.indices;
  expect(indices.count >= 0 && indices.count <= kMostTerms &&
         (indices.first == 0 || indices.first == 1));
  const std::vector<Index>& listed = indices.listed;
  expect(listed.empty() ||
         (std::ssize(listed) == indices.count && listed.front() >= 0 &&
          listed.back() <= kMostFeatureIndex &&
          std::ranges::adjacent_find(listed, std::greater_equal()) == listed.end()));
}

void check_entries(const MatrixView& features, Index entries) {
  const auto* starts = static_cast<const Index*>(features.starts);
  expect(starts[0] == 0 && starts[features.rows] == entries &&
         std::is_sorted(starts, starts + features.rows + 1));
  const auto* indices = static_cast<const std::uint32_t*>(features.indices);
  std::uint32_t largest = 0;
  for (Index i = 0; i < entries; ++i) largest = std::max(largest, indices[i]);
  expect(entries == 0 || largest < features.columns);
}

}  // namespace

std::string_view write_group(const Table& table, const Executor& executor,
                             const std::function<char*(Index bytes)>& room) {
  const Description group = describe(table, executor);
  const std::string described = packed(group);
  const std::vector<Index> offsets = lay_out(group, std::ssize(described));
  char* const out = room(offsets.back());
  // The padding is zeros, so that the same data gives the same bytes.
  for (const Index end : offsets) std::memset(out + end - kGroupAlignment, 0, kGroupAlignment);
  std::memset(out, 0, kGroupHeaderBytes);
  std::ranges::copy(described, out + kGroupHeaderBytes);
  const Index width = std::ssize(table.columns);
  const std::vector<Cells> cells(table.columns.begin(), table.columns.end());
  RowParts(table.rows, width)
      .for_each_block(executor, [&](Index /*part*/, Index first, Index count) {
        std::array<double, kBlockRows> block = {};
        for (Index i = 0; i < width; ++i) {
          cells[i].read({table.rows}, first, count, block.data());
          write_as(group.columns[i].type, block.data(), count, out + offsets[i], first);
        }
      });
  if (group.libsvm) {
    const MatrixView& features = table.features;
    std::memcpy(out + offsets[width], features.starts, (table.rows + 1) * sizeof(Index));
    RowParts(group.entries, 1)
        .for_each_block(executor, [&](Index /*part*/, Index first, Index count) {
          write_as(Type::int32, static_cast<const std::int32_t*>(features.indices) + first, count,
                   out + offsets[width + 1], first);
          if (!group.has_values) return;
          kernels::with_real_type(features, [&](const auto* values) {
            write_as(group.value_type, values + first, count, out + offsets[width + 2], first);
          });
        });
  }
  return {out, static_cast<std::size_t>(offsets.back())};
}

Table read_group(std::string_view bytes, std::shared_ptr<const void> owner, bool check_cells) {
  Description group;
  Unpacker unpacker = {bytes.substr(kGroupHeaderBytes)};
  unpacker(group);
  check(group, std::ssize(bytes));
  const auto offsets = lay_out(group, unpacker.bytes.data() - bytes.data() - kGroupHeaderBytes);
  expect(offsets.back() == std::ssize(bytes));
  Table table = {.rows = group.rows,
                 .has_header = group.has_header,
                 .decimal_mark = group.decimal_mark,
                 .files = std::move(group.files),
                 .notes = std::move(group.notes),
                 .storage = std::move(owner)};
  for (std::size_t i = 0; i < group.origins.size(); i += 3) {
    table.origins.push_back({group.origins[i], group.origins[i + 1], group.origins[i + 2]});
  }
  auto offset = offsets.begin();
  const auto next_array = [&] { return bytes.data() + *offset++; };
  for (StoredColumn& column : group.columns) {
    const MatrixView values = kernels::with_type(column.type, next_array(), [&](const auto* array) {
      return MatrixView::row_major(array, group.rows, 1);
    });
    table.columns.push_back(
        {std::move(column.name), values, column.is_text, std::move(column.levels)});
  }
  if (!group.libsvm) return table;
  const auto* starts = reinterpret_cast<const Index*>(next_array());
  const auto* indices = reinterpret_cast<const std::int32_t*>(next_array());
  table.features =
      MatrixView::sparse<double>(nullptr, indices, starts, group.rows, group.indices.count);
  table.features.values = group.has_values ? next_array() : nullptr;
  table.features.type = group.value_type;
  table.feature_indices = std::move(group.indices);
  if (check_cells) check_entries(table.features, group.entries);
  return table;
}

}  // namespace ogive
