#include "engine/models/bayes/column_set.h"

#include <fmt/core.h>
#include <ogive/bayes.h>

#include <algorithm>
#include <cmath>

#include "kernels/transpose.h"

namespace ogive {

BadValue::BadValue(Index bad_row, Index bad_column, std::string what_is_wrong)
    : InputError(fmt::format("row {}, column {}: {}", bad_row, bad_column, what_is_wrong)),
      row(bad_row),
      column(bad_column),
      problem(std::move(what_is_wrong)) {}

namespace bayes {

using kernels::RowSet;

ColumnSet::ColumnSet(std::vector<Index> columns, Index width) : columns_(std::move(columns)) {
  if (size() == width) return;
  slots_.assign(width, -1);
  for (Index slot = 0; slot < size(); ++slot) {
    slots_[columns_[slot]] = static_cast<std::int32_t>(slot);
  }
}

// Half of L1, but whole cache lines of each column of a matrix that is stored by columns.
Index ColumnSet::tile_rows() const { return std::max<Index>(16, 2048 / (size() + 1) / 16 * 16); }

bool ColumnSet::lies_together(const MatrixView& x, RowSet rows) const {
  return !x.is_sparse() && rows.picks == nullptr && size() > 0 &&
         columns_.back() - columns_.front() == size() - 1;
}

MatrixView ColumnSet::block(const MatrixView& x, RowSet rows) const {
  return kernels::with_real_type(x, [&](const auto* values) {
    return MatrixView::strided(values + rows.first * x.row_stride + columns_[0] * x.column_stride,
                               rows.count, size(), x.row_stride, x.column_stride);
  });
}

void ColumnSet::pack(const MatrixView& x, RowSet rows, double* out, Index row_stride,
                     Index slot_stride) const {
  const auto fill = [&](const auto& value) {
    for (Index position = 0; position < rows.count; ++position) {
      const Index row = rows[position];
      for (Index slot = 0; slot < size(); ++slot) {
        out[position * row_stride + slot * slot_stride] = value(row, slot);
      }
    }
  };
  if (x.is_sparse()) {
    fill([](Index, Index) { return 0.0; });
    kernels::for_each_entry(x, rows, [&](Index position, Index column, double value) {
      if (slot(column) >= 0) out[position * row_stride + slot(column) * slot_stride] = value;
    });
  } else if (lies_together(x, rows) && x.column_stride == 1 && row_stride == 1) {
    kernels::transpose(block(x, rows), rows.count * x.row_stride, out, slot_stride);
  } else if (lies_together(x, rows) && x.row_stride == 1 && slot_stride == 1) {
    MatrixView flipped = block(x, rows);
    std::swap(flipped.rows, flipped.columns);
    std::swap(flipped.row_stride, flipped.column_stride);
    kernels::transpose(flipped, rows.count, out, row_stride);
  } else if (row_stride == 1) {
    for (Index slot = 0; slot < size(); ++slot) {
      kernels::gather(x, columns_[slot], rows, out + slot * slot_stride);
    }
  } else {
    kernels::with_real_type(x, [&](const auto* values) {
      fill([&](Index row, Index slot) -> double {
        return values[row * x.row_stride + columns_[slot] * x.column_stride];
      });
    });
  }
}

MatrixView ColumnSet::dense(const MatrixView& x, RowSet rows, Buffer<double>& scratch) const {
  if (lies_together(x, rows)) return block(x, rows);
  scratch.resize(rows.count * size());
  pack(x, rows, scratch.data(), size(), 1);
  return MatrixView::row_major(scratch.data(), rows.count, size());
}

void ColumnSet::for_each_tile(const Batch& batch,
                              const std::function<void(const kernels::ClassRows&)>& visit) const {
  const MatrixView& x = batch.features;
  const auto visit_from = [&](Index first, const MatrixView& rows) {
    visit({rows, batch.classes + first,
           batch.row_weights == nullptr ? nullptr : batch.row_weights + first});
  };
  Index first = 0;
  if (lies_together(x, batch.rows) && x.column_stride == 1 && x.row_stride > 0) {
    // A row's last vector runs on into the next rows, so the matrix's last few must be copied.
    first = std::clamp<Index>(x.rows - kernels::kPadding - batch.rows.first, 0, batch.rows.count);
    visit_from(0, block(x, batch.rows.part(0, first)));
  }
  const Index stride = kernels::padded_columns(size());
  const Index step = std::min(tile_rows(), batch.rows.count - first);
  Buffer<double> tile(step * stride, 0.0);
  for (; first < batch.rows.count; first += step) {
    const Index count = std::min(step, batch.rows.count - first);
    pack(x, batch.rows.part(first, count), tile.data(), stride, 1);
    visit_from(first, MatrixView::strided(tile.data(), count, size(), stride, 1));
  }
}

void ColumnSet::reject(const Shard& shard, Index position, Index slot, double value,
                       std::string_view rule) const {
  throw BadValue(shard.origin + shard.rows[position], columns_[slot],
                 fmt::format("{} is not {}", value, std::isinf(value) ? "finite" : rule));
}

void ColumnSet::reject_infinity(const Shard& shard, const double* weights) const {
  for_each_row(shard.features, shard.rows, [&](Index position, const double* values) {
    if (weights != nullptr && weights[position] == 0) return;
    for (Index slot = 0; slot < size(); ++slot) {
      if (std::isinf(values[slot])) reject(shard, position, slot, values[slot], "finite");
    }
  });
}

}  // namespace bayes
}  // namespace ogive
