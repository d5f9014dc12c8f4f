// A borrowed matrix: the one form in which numbers enter Ogive.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

namespace ogive {

/// Sizes and positions are 64-bit everywhere.
using Index = std::int64_t;

/// Features are float32 or float64. Labels, weights and offsets may have any of these types.
enum class Type : std::uint8_t { float64, float32, int64, int32, uint8 };

template <class T>
constexpr Type type_of() {
  if constexpr (std::is_same_v<T, double>) {
    return Type::float64;
  } else if constexpr (std::is_same_v<T, float>) {
    return Type::float32;
  } else if constexpr (std::is_unsigned_v<T> && sizeof(T) == 1) {
    return Type::uint8;
  } else {
    static_assert(std::is_integral_v<T> && std::is_signed_v<T> && sizeof(T) >= 4,
                  "Ogive reads double, float, int64_t, int32_t, uint8_t and bool");
    return sizeof(T) == 8 ? Type::int64 : Type::int32;
  }
}

enum class Layout : std::uint8_t {
  dense,
  sparse_rows,     ///< CSR.
  sparse_columns,  ///< CSC. Work is split by rows, so this layout alone is copied, once, into CSR.
};

/// Points at the caller's memory, which must outlive the call that takes the view.
/// Eigen matrices, `std::vector` and `std::span` convert implicitly; the last two are one column.
struct MatrixView {
  Index rows = 0;
  Index columns = 0;
  Layout layout = Layout::dense;
  Type type = Type::float64;
  /// Null in a sparse matrix means that every stored value is 1.
  const void* values = nullptr;

  /// Dense only: distances between neighbours, in elements. Any sign.
  Index row_stride = 0;
  Index column_stride = 0;

  /// Sparse only: where each row (or column) begins, then the end; and each value's position in
  /// it. Both are int32 or int64. Positions may come in any order, and repeats add up.
  const void* starts = nullptr;
  const void* indices = nullptr;
  Type start_type = Type::int64;
  Type index_type = Type::int32;

  MatrixView() = default;

  template <class T>
  static MatrixView strided(const T* values, Index rows, Index columns, Index row_stride,
                            Index column_stride) {
    MatrixView view;
    view.rows = rows;
    view.columns = columns;
    view.type = type_of<T>();
    view.values = values;
    view.row_stride = row_stride;
    view.column_stride = column_stride;
    return view;
  }

  template <class T>
  static MatrixView row_major(const T* values, Index rows, Index columns) {
    return strided(values, rows, columns, columns, 1);
  }

  template <class T>
  static MatrixView column_major(const T* values, Index rows, Index columns) {
    return strided(values, rows, columns, 1, rows);
  }

  template <class T, class Position, class Start>
  static MatrixView sparse(const T* values, const Position* indices, const Start* starts,
                           Index rows, Index columns, Layout layout = Layout::sparse_rows) {
    MatrixView view = strided(values, rows, columns, 0, 0);
    view.layout = layout;
    view.starts = starts;
    view.indices = indices;
    view.start_type = type_of<Start>();
    view.index_type = type_of<Position>();
    return view;
  }

  // Eigen's types are recognised by their members, so that this header need not include Eigen.
  template <class Source>
  requires requires(const Source& source) { source.rows(); } || requires(const Source& source) {
    std::data(source);
  }
  MatrixView(const Source& source) {  // NOLINT(google-explicit-constructor)
    if constexpr (requires { source.outerIndexPtr(); }) {
      require_compressed(source.isCompressed());
      *this =
          sparse(source.valuePtr(), source.innerIndexPtr(), source.outerIndexPtr(), source.rows(),
                 source.cols(), Source::IsRowMajor ? Layout::sparse_rows : Layout::sparse_columns);
    } else if constexpr (requires { source.rows(); }) {
      *this = strided(source.data(), source.rows(), source.cols(), source.rowStride(),
                      source.colStride());
    } else {
      *this = row_major(std::data(source), static_cast<Index>(std::size(source)), 1);
    }
  }

  [[nodiscard]] bool is_sparse() const { return layout != Layout::dense; }
  /// A default view, which stands for "not given".
  [[nodiscard]] bool absent() const { return rows == 0 && values == nullptr; }

 private:
  static void require_compressed(bool compressed);
};

}  // namespace ogive
