#include "engine/data/memory_source.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <optional>

#include "engine/data/sparse_structure.h"
#include "engine/runtime/memory_limit.h"

namespace ogive {
namespace {

void check_storage(const MatrixView& matrix, std::string_view name) {
  if (matrix.rows < 0 || matrix.columns < 0) {
    throw InputError(fmt::format("the {} have a negative size", name));
  }
  if (!matrix.is_sparse() && matrix.values == nullptr && matrix.rows > 0 && matrix.columns > 0) {
    throw InputError(fmt::format("the {} are a null pointer", name));
  }
}

void check_companion(const MatrixView& matrix, std::string_view name, Index rows) {
  if (matrix.absent()) return;
  check_storage(matrix, name);
  if (matrix.is_sparse()) throw InputError(fmt::format("the {} must be dense", name));
  if (matrix.rows != rows) {
    throw InputError(
        fmt::format("the features have {} rows, but the {} have {}", rows, name, matrix.rows));
  }
}

class MemorySource final : public ShardSource {
 public:
  MemorySource(const RowData& data, const Executor& executor) : data_(data) {
    if (data.features.is_sparse()) copy_ = as_plain_rows(data.features, executor);
    if (copy_) data_.features = copy_->view();
    const MatrixView& features = data_.features;
    run_bytes_ = mapped_run_bytes(features.is_sparse() ? features.indices : features.values);
  }

  [[nodiscard]] DataShape shape() const override {
    const MatrixView& features = data_.features;
    return {.rows = features.rows,
            .columns = features.columns,
            .entries = entries_before(features.rows),
            .target_columns = data_.targets.columns,
            .sparse = features.is_sparse()};
  }

  void visit(Index part, Index parts, const ShardVisitor& visitor) const override {
    const Index first = boundary(part, parts);
    const Index count = boundary(part + 1, parts) - first;
    if (count > 0 && run_bytes_ > 0) return visit_mapped({first, count}, visitor);
    if (count > 0) visitor({data_, {first, count}});
  }

 private:
  // Rows in a mapped file are visited in runs, after each of which pages may be given back.
  void visit_mapped(kernels::RowSet rows, const ShardVisitor& visitor) const {
    constexpr Index kMostEntryBytes = 12;
    const Index end = rows.first + rows.count;
    const Index entries = entries_before(end) - entries_before(rows.first);
    const Index step = rows.count / (kMostEntryBytes * entries / run_bytes_ + 1) + 1;
    fetch(rows.first, std::min(end, rows.first + step));
    for (Index first = rows.first; first < end; first += step) {
      if (first + step < end) fetch(first + step, std::min(end, first + 2 * step));
      visitor({data_, {first, std::min(step, end - first)}});
      trim_memory();
    }
  }

  void fetch(Index first, Index end) const {
    const MatrixView& features = data_.features;
    if (!features.is_sparse() && features.column_stride != 1) return;
    const auto entry = [&](Index row) {
      return features.is_sparse() ? kernels::row_start(features, row) : row * features.row_stride;
    };
    const auto fetch_array = [&](const auto* array) {
      read_ahead(array + entry(first), (entry(end) - entry(first)) * Index{sizeof *array});
    };
    if (features.values != nullptr) kernels::with_real_type(features, fetch_array);
    if (features.is_sparse())
      kernels::with_type(features.index_type, features.indices, fetch_array);
  }

  [[nodiscard]] Index entries_before(Index row) const {
    const MatrixView& features = data_.features;
    return features.is_sparse()
               ? kernels::row_start(features, row) - kernels::row_start(features, 0)
               : row * features.columns;
  }

  // Balances entries, and counts a few for each row so that empty rows are shared out too.
  [[nodiscard]] Index boundary(Index part, Index parts) const {
    constexpr Index kEntriesPerRow = 4;
    const auto work_before = [&](Index row) { return entries_before(row) + kEntriesPerRow * row; };
    Index low = 0;
    Index high = data_.features.rows;
    if (part == parts) return high;
    const Index wanted =
        work_before(high) / parts * part + work_before(high) % parts * part / parts;
    while (low < high) {
      const Index middle = low + (high - low) / 2;
      if (work_before(middle) < wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  RowData data_;
  std::optional<OwnedMatrix> copy_;
  Index run_bytes_ = 0;
};

}  // namespace

std::shared_ptr<const ShardSource> memory_source(const RowData& data, const Executor& executor) {
  check_storage(data.features, "features");
  if (data.features.type != Type::float64 && data.features.type != Type::float32) {
    throw InputError("the features must be float32 or float64");
  }
  check_companion(data.targets, "labels", data.features.rows);
  check_companion(data.weights, "row weights", data.features.rows);
  check_companion(data.offsets, "offsets", data.features.rows);
  check_companion(data.clusters, "clusters", data.features.rows);
  if (data.clusters.columns > 1) throw InputError("the clusters must be one column");
  if (!data.weights.absent() && data.weights.columns != 1) {
    throw InputError("the row weights must be one column");
  }
  return std::make_shared<MemorySource>(data, executor);
}

}  // namespace ogive
