// A matrix that holds its own numbers, as a reader or an encoder makes it.
#pragma once

#include <ogive/matrix_view.h>

#include <cstdint>

#include "engine/runtime/buffer.h"

namespace ogive {

/// CSR where `starts` is filled, and dense otherwise.
struct OwnedMatrix {
  Index rows = 0;
  Index columns = 0;
  /// Left empty in a sparse matrix whose values are all 1, which is then faster to read.
  Buffer<double> values = {};
  Buffer<std::int32_t> indices = {};
  Buffer<Index> starts = {};
  bool column_major = false;

  [[nodiscard]] MatrixView view() const {
    if (!starts.empty()) {
      return MatrixView::sparse(values.empty() ? nullptr : values.data(), indices.data(),
                                starts.data(), rows, columns);
    }
    return column_major ? MatrixView::column_major(values.data(), rows, columns)
                        : MatrixView::row_major(values.data(), rows, columns);
  }
};

}  // namespace ogive
