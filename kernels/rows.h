// The rows that a kernel works on, and plain access to a view's elements.
#pragma once

#include <ogive/matrix_view.h>

#include <cstdint>

namespace ogive::kernels {

/// Rows `first`, `first + 1`, ... of a matrix or, where `picks` is given, the rows that it lists.
struct RowSet {
  Index first = 0;
  Index count = 0;
  const Index* picks = nullptr;

  [[nodiscard]] Index operator[](Index position) const {
    return picks != nullptr ? picks[position] : first + position;
  }
  [[nodiscard]] RowSet part(Index position, Index length) const {
    return {first + position, length, picks != nullptr ? picks + position : nullptr};
  }
};

/// Calls `use` with `values` as a pointer to its real type.
template <class Use>
decltype(auto) with_type(Type type, const void* values, const Use& use) {
  switch (type) {
    case Type::float32:
      return use(static_cast<const float*>(values));
    case Type::int64:
      return use(static_cast<const std::int64_t*>(values));
    case Type::int32:
      return use(static_cast<const std::int32_t*>(values));
    case Type::uint8:
      return use(static_cast<const std::uint8_t*>(values));
    case Type::float64:
      break;
  }
  return use(static_cast<const double*>(values));
}

/// The same for features, which are float32 or float64.
template <class Use>
decltype(auto) with_real_type(const MatrixView& matrix, const Use& use) {
  return matrix.type == Type::float32 ? use(static_cast<const float*>(matrix.values))
                                      : use(static_cast<const double*>(matrix.values));
}

inline Index integer_at(Type type, const void* integers, Index position) {
  return type == Type::int32 ? static_cast<const std::int32_t*>(integers)[position]
                             : static_cast<const std::int64_t*>(integers)[position];
}

/// Where a sparse row's entries begin.
inline Index row_start(const MatrixView& sparse, Index row) {
  return integer_at(sparse.start_type, sparse.starts, row);
}

/// One element of a dense matrix. Too slow for an inner loop.
inline double element(const MatrixView& dense, Index row, Index column = 0) {
  return with_type(dense.type, dense.values, [&](const auto* values) {
    return static_cast<double>(values[row * dense.row_stride + column * dense.column_stride]);
  });
}

/// Reads as the values of a sparse matrix that stores none.
struct Ones {
  constexpr double operator[](Index /*position*/) const { return 1; }
};

/// Calls `use(values, indices)` with a sparse matrix's arrays in their real types.
template <class Use>
void with_sparse_types(const MatrixView& sparse, const Use& use) {
  const auto with_indices = [&](auto values) {
    if (sparse.index_type == Type::int32) {
      use(values, static_cast<const std::int32_t*>(sparse.indices));
    } else {
      use(values, static_cast<const std::int64_t*>(sparse.indices));
    }
  };
  if (sparse.values == nullptr) {
    with_indices(Ones{});
  } else {
    with_real_type(sparse, with_indices);
  }
}

/// Calls `use(position, column, value)` for each stored feature of each row, row by row.
template <class Use>
void for_each_entry(const MatrixView& matrix, RowSet rows, const Use& use) {
  if (matrix.is_sparse()) {
    with_sparse_types(matrix, [&](auto values, const auto* indices) {
      for (Index position = 0; position < rows.count; ++position) {
        const Index end = row_start(matrix, rows[position] + 1);
        for (Index entry = row_start(matrix, rows[position]); entry < end; ++entry) {
          use(position, static_cast<Index>(indices[entry]), static_cast<double>(values[entry]));
        }
      }
    });
    return;
  }
  with_real_type(matrix, [&](const auto* values) {
    for (Index position = 0; position < rows.count; ++position) {
      const auto* row = values + rows[position] * matrix.row_stride;
      for (Index column = 0; column < matrix.columns; ++column) {
        use(position, column, static_cast<double>(row[column * matrix.column_stride]));
      }
    }
  });
}

/// Copies the rows of one column of a dense matrix, as doubles.
inline void gather(const MatrixView& dense, Index column, RowSet rows, double* __restrict out) {
  with_type(dense.type, dense.values, [&](const auto* all) {
    const auto* values = all + column * dense.column_stride;
    if (rows.picks == nullptr && dense.row_stride == 1) {
      // Blocks come in order, too far apart in time for the processor to notice.
      for (Index position = 0; position < rows.count; position += 8) {
        __builtin_prefetch(values + rows.first + rows.count + position);
      }
      for (Index position = 0; position < rows.count; ++position) {
        out[position] = static_cast<double>(values[rows.first + position]);
      }
    } else {
      for (Index position = 0; position < rows.count; ++position) {
        out[position] = static_cast<double>(values[rows[position] * dense.row_stride]);
      }
    }
  });
}

}  // namespace ogive::kernels
