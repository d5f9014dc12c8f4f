#include "engine/workflow/slices.h"

#include <algorithm>

#include "kernels/rows.h"

namespace ogive {
namespace {

// 32 MB of scores, or enough rows for each of a few threads to have a block.
constexpr Index kSliceScores = 1 << 22;
constexpr Index kLeastSliceRows = 512;
// Fewer scores than this take about as much room as the row that they come from.
constexpr Index kLeastSlicedOutputs = 8;

Index slice_rows(const TrainedModel& model) {
  return std::max(kSliceScores / model.predictor->outputs(), kLeastSliceRows);
}

MatrixView rows_within(MatrixView matrix, Index first, Index count) {
  if (matrix.absent()) return matrix;
  const auto advance = [](Type type, const void* array, Index by) {
    return kernels::with_type(type, array,
                              [&](auto* values) -> const void* { return values + by; });
  };
  if (matrix.is_sparse()) {
    matrix.starts = advance(matrix.start_type, matrix.starts, first);
  } else if (matrix.columns > 0) {
    matrix.values = advance(matrix.type, matrix.values, first * matrix.row_stride);
  }
  matrix.rows = count;
  return matrix;
}

bool needs_slices(const TrainedModel& model, const EncodedTable& rows) {
  // What does not fit together is left whole, for the checks that say so.
  const auto agrees = [&](const MatrixView& other) {
    return other.absent() || (other.rows == rows.x.rows && !other.is_sparse());
  };
  return model.predictor->outputs() >= kLeastSlicedOutputs && rows.x.rows > slice_rows(model) &&
         rows.x.layout != Layout::sparse_columns && agrees(rows.y) && agrees(rows.weights) &&
         agrees(rows.offsets);
}

}  // namespace

bool for_each_slice(const TrainedModel& model, const EncodedTable& rows,
                    const std::function<bool(const EncodedTable&)>& use) {
  if (!needs_slices(model, rows)) return use(rows);
  for (Index first = 0; first < rows.x.rows; first += slice_rows(model)) {
    const auto cut = [&](const MatrixView& matrix) {
      return rows_within(matrix, first, std::min(slice_rows(model), rows.x.rows - first));
    };
    if (!use({cut(rows.x), cut(rows.y), cut(rows.weights), cut(rows.offsets)})) return false;
  }
  return true;
}

}  // namespace ogive
