// The columns that one distribution covers, read in whatever order its kernels want.
#pragma once

#include <functional>
#include <string_view>

#include "engine/data/shard.h"
#include "engine/runtime/buffer.h"
#include "kernels/class_sums.h"

namespace ogive::bayes {

/// Rows to learn from. The arrays have one entry for each position in `rows`.
struct Batch : Shard {
  const std::int32_t* classes = nullptr;
  /// Null means ones.
  const double* row_weights = nullptr;
  /// Each class's weight among these rows.
  ConstSpan totals = {};
  /// The weight of rows that were left out for a missing value.
  double missing_weight = 0;

  [[nodiscard]] double weight(Index position) const {
    return row_weights == nullptr ? 1 : row_weights[position];
  }
};

/// A column's position in the set is its slot.
class ColumnSet {
 public:
  /// `columns` rise, and are below `width`.
  ColumnSet(std::vector<Index> columns, Index width);

  [[nodiscard]] Index size() const { return std::ssize(columns_); }
  [[nodiscard]] Index operator[](Index slot) const { return columns_[slot]; }
  [[nodiscard]] const std::vector<Index>& list() const { return columns_; }
  [[nodiscard]] bool is_all() const { return slots_.empty(); }
  /// -1 for a column outside the set.
  [[nodiscard]] Index slot(Index column) const { return is_all() ? column : slots_[column]; }

  /// out[position * row_stride + slot * slot_stride], with the zeros of sparse rows.
  void pack(const MatrixView& x, kernels::RowSet rows, double* out, Index row_stride,
            Index slot_stride) const;
  /// A dense view of just these rows and columns: of `x` itself if it can be, or of `scratch`.
  MatrixView dense(const MatrixView& x, kernels::RowSet rows, Buffer<double>& scratch) const;
  /// Visits the batch in pieces that the kernels for sums can read, without a copy if it can.
  void for_each_tile(const Batch& batch,
                     const std::function<void(const kernels::ClassRows&)>& visit) const;

  /// Calls `use(position, values)` with each row's values, by slot.
  template <class Use>
  void for_each_row(const MatrixView& x, kernels::RowSet rows, const Use& use) const {
    const Index step = std::min(tile_rows(), rows.count);
    Buffer<double> tile(step * size());
    for (Index first = 0; first < rows.count; first += step) {
      const Index count = std::min(step, rows.count - first);
      pack(x, rows.part(first, count), tile.data(), size(), 1);
      for (Index row = 0; row < count; ++row) use(first + row, tile.data() + row * size());
    }
  }

  /// Throws `BadValue`. `rule` completes "the value is not ...".
  [[noreturn]] void reject(const Shard& shard, Index position, Index slot, double value,
                           std::string_view rule) const;
  /// Rejects the first infinite value, if there is one in a row whose weight is not 0.
  void reject_infinity(const Shard& shard, const double* weights = nullptr) const;

 private:
  [[nodiscard]] Index tile_rows() const;
  [[nodiscard]] bool lies_together(const MatrixView& x, kernels::RowSet rows) const;
  [[nodiscard]] MatrixView block(const MatrixView& x, kernels::RowSet rows) const;

  std::vector<Index> columns_;
  std::vector<std::int32_t> slots_;
};

}  // namespace ogive::bayes
