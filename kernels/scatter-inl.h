// The products of a few narrow rows with themselves, while they lie in L1. A row is held as
// root * z, where root is the square root of its weight.

#if defined(OGIVE_KERNELS_SCATTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_KERNELS_SCATTER_INL_H
#undef OGIVE_KERNELS_SCATTER_INL_H
#else
#define OGIVE_KERNELS_SCATTER_INL_H
#endif

#include <algorithm>
#include <cstdint>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {

/// Rows that are `run` apart, each padded with finite numbers to whole vectors and tiles.
struct RootedRows {
  const double* values;
  const double* roots;
  Index count;
  Index columns;
  Index run;
};

/// Input that is fetched into L2 meanwhile, `step` bytes for each row of each tile.
struct Lookahead {
  const char* next = nullptr;
  Index step = 0;
};

/// A tile of four lines by three vectors fills AVX2's registers.
inline constexpr Index kScatterLines = 4;
inline constexpr Index kScatterVectors = 3;

/// About how many tiles `add_products` has.
constexpr Index scatter_tiles(Index columns) {
  return columns * columns / (2 * kScatterLines * kScatterVectors * kLanes) +
         columns / (2 * kScatterLines) + 1;
}

template <Index kCount>
HWY_INLINE void add_scatter_tile(const RootedRows& rows, Index line, Index column, double* products,
                                 Index stride, Lookahead& ahead) {
  Vec sums[kScatterLines][kCount];
  HWY_UNROLL(12)
  for (Index at = 0; at < kScatterLines * kCount; ++at) sums[at / kCount][at % kCount] = zero();
  const char* next = ahead.next;
  const double* const end = rows.values + rows.count * rows.run;
  for (const double* z = rows.values; z < end; z += rows.run, next += ahead.step) {
    __builtin_prefetch(next, 0, 2);
    Vec values[kCount];
    for (Index v = 0; v < kCount; ++v) values[v] = load(z + column + v * kLanes);
    HWY_UNROLL(12)
    for (Index at = 0; at < kScatterLines * kCount; ++at) {
      Vec& sum = sums[at / kCount][at % kCount];
      sum = hn::MulAdd(broadcast(z[line + at / kCount]), values[at % kCount], sum);
    }
  }
  ahead.next = next;
  HWY_UNROLL(12)
  for (Index at = 0; at < kScatterLines * kCount; ++at) {
    double* total = products + (line + at / kCount) * stride + column + at % kCount * kLanes;
    store(load(total) + sums[at / kCount][at % kCount], total);
  }
}

/// Adds the sum of weight * z z', from the diagonal rightwards, and returns where fetching got to.
inline HWY_NOINLINE Lookahead add_products(const RootedRows rows, double* products, Index stride,
                                           Lookahead ahead) {
  for (Index line = 0; line < rows.columns; line += kScatterLines) {
    for (Index column = line / kLanes * kLanes; column < rows.columns;) {
      const Index left = (rows.columns - column + kLanes - 1) / kLanes;
      // Four vectors go as two and two, since a tile of one waits on its own sums.
      const Index count = left == kScatterVectors + 1 ? 2 : std::min(left, kScatterVectors);
      with_constant<kScatterVectors>(count, [&](auto vectors) HWY_ATTR {
        add_scatter_tile<vectors()>(rows, line, column, products, stride, ahead);
      });
      column += count * kLanes;
    }
  }
  return ahead;
}

/// Adds the sum of weight * z.
HWY_INLINE void add_sums(const RootedRows rows, double* sums) {
  for (Index column = 0; column < rows.columns; column += kLanes) {
    const auto term = [&](Index row, Vec sum) HWY_ATTR {
      return hn::MulAdd(broadcast(rows.roots[row]), load(rows.values + row * rows.run + column),
                        sum);
    };
    Vec sum0 = load(sums + column), sum1 = zero(), sum2 = zero(), sum3 = zero();
    Index row = 0;
    for (; row + 4 <= rows.count; row += 4) {
      sum0 = term(row, sum0), sum1 = term(row + 1, sum1);
      sum2 = term(row + 2, sum2), sum3 = term(row + 3, sum3);
    }
    for (; row < rows.count; ++row) sum0 = term(row, sum0);
    store((sum0 + sum1) + (sum2 + sum3), sums + column);
  }
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
