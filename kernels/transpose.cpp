#include "kernels/transpose.h"

#include <hwy/cache_control.h>

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/transpose.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {
namespace {

// Squares of 4 x 4 where a vector is known to hold four numbers, and single numbers elsewhere.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
constexpr Index kSide = 4;

template <class T>
HWY_INLINE void transpose_square(const T* in, Index stride, double* out, Index out_stride) {
  const hn::FixedTag<double, kSide> d;
  const auto line = [&](Index row) HWY_ATTR {
    const auto values = hn::LoadU(hn::FixedTag<T, kSide>(), in + row * stride);
    if constexpr (std::is_same_v<T, float>) {
      return hn::PromoteTo(d, values);
    } else {
      return values;
    }
  };
  const auto row0 = line(0), row1 = line(1), row2 = line(2), row3 = line(3);
  const auto even01 = hn::InterleaveLower(d, row0, row1);
  const auto odd01 = hn::InterleaveUpper(d, row0, row1);
  const auto even23 = hn::InterleaveLower(d, row2, row3);
  const auto odd23 = hn::InterleaveUpper(d, row2, row3);
  hn::StoreU(hn::ConcatLowerLower(d, even23, even01), d, out);
  hn::StoreU(hn::ConcatLowerLower(d, odd23, odd01), d, out + out_stride);
  hn::StoreU(hn::ConcatUpperUpper(d, even23, even01), d, out + 2 * out_stride);
  hn::StoreU(hn::ConcatUpperUpper(d, odd23, odd01), d, out + 3 * out_stride);
}
#else
constexpr Index kSide = 1;

template <class T>
HWY_INLINE void transpose_square(const T* in, Index /*stride*/, double* out, Index /*out_stride*/) {
  *out = *in;
}
#endif

template <class T>
void transpose_as(const MatrixView& matrix, Index ahead, double* out, Index out_stride) {
  const auto* in = static_cast<const T*>(matrix.values);
  const Index rows = matrix.rows;
  const Index columns = matrix.columns;
  const Index stride = matrix.row_stride;
  if (rows < kSide || columns < kSide) {
    for (Index row = 0; row < rows; ++row) {
      for (Index column = 0; column < columns; ++column) {
        out[column * out_stride + row] = in[row * stride + column];
      }
    }
    return;
  }
  // The last square of a row or a column overlaps the one before it.
  for (Index row = 0; row < rows; row += kSide) {
    const Index top = std::min(row, rows - kSide);
    for (Index column = 0; column < columns; column += kSide) {
      const Index left = std::min(column, columns - kSide);
      const T* square = in + top * stride + left;
      if (column % (64 / Index{sizeof(T)}) == 0) {
        for (Index line = 0; line < kSide; ++line) hwy::Prefetch(square + line * stride + ahead);
      }
      transpose_square(square, stride, out + left * out_stride + top, out_stride);
    }
  }
}

}  // namespace

void transpose_block(const MatrixView& in, Index ahead, double* out, Index out_stride) {
  (in.type == Type::float32 ? transpose_as<float> : transpose_as<double>)(in, ahead, out,
                                                                          out_stride);
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(transpose_block);

void transpose(const MatrixView& in, Index ahead, double* out, Index out_stride) {
  HWY_DYNAMIC_DISPATCH(transpose_block)(in, ahead, out, out_stride);
}

}  // namespace ogive::kernels
#endif
