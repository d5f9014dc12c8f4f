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

  /// Makes room for `count` more dense rows, and returns where they begin.
  double* add_dense_rows(Index count, Index width) {
    columns = width;
    rows += count;
    values.reserve(1);  // A view with no rows is then still not absent.
    values.resize(rows * columns);
    return values.data() + (rows - count) * columns;
  }

  /// Makes room for the starts of `count` more sparse rows, and returns the first, which is set.
  Index* add_sparse_rows(Index count, Index width) {
    if (starts.empty()) starts.push_back(0);
    columns = width;
    rows += count;
    starts.resize(rows + 1);
    return &starts[rows - count];
  }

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
