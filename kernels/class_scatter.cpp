#include "kernels/class_scatter.h"

#include <bit>
#include <cmath>

#include "kernels/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/class_scatter.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {
namespace {

// A tile of four lines by three vectors fills AVX2's registers.
constexpr Index kLines = 4;
constexpr Index kVectors = 3;

// Input that is fetched into L2, `step` bytes for each row of each tile.
struct Lookahead {
  const char* next = nullptr;
  Index step = 0;
};

template <Index kCount>
HWY_INLINE void add_tile(const double* buffer, Index rows, Index run, Index line, Index column,
                         double* products, Lookahead& ahead) {
  Vec sums[kLines][kCount];
  HWY_UNROLL(12)
  for (Index at = 0; at < kLines * kCount; ++at) sums[at / kCount][at % kCount] = zero();
  const char* next = ahead.next;
  for (const double* z = buffer; z < buffer + rows * run; z += run, next += ahead.step) {
    __builtin_prefetch(next, 0, 2);
    Vec values[kCount];
    for (Index v = 0; v < kCount; ++v) values[v] = load(z + column + v * kLanes);
    HWY_UNROLL(12)
    for (Index at = 0; at < kLines * kCount; ++at) {
      Vec& sum = sums[at / kCount][at % kCount];
      sum = hn::MulAdd(broadcast(z[line + at / kCount]), values[at % kCount], sum);
    }
  }
  ahead.next = next;
  HWY_UNROLL(12)
  for (Index at = 0; at < kLines * kCount; ++at) {
    double* total = products + (line + at / kCount) * run + column + at % kCount * kLanes;
    store(load(total) + sums[at / kCount][at % kCount], total);
  }
}

HWY_NOINLINE void empty_buffer(Index columns, double* own, Lookahead ahead) {
  const ScatterLayout at(columns);
  const auto rows = std::bit_cast<Index>(own[at.waiting]);
  const double* buffer = own + at.buffer;
  own[at.waiting] = 0;
  for (Index line = 0; line < columns; line += kLines) {
    for (Index column = line / kLanes * kLanes; column < columns;) {
      const Index left = (columns - column + kLanes - 1) / kLanes;
      // Four vectors go as two and two, since a tile of one waits on its own sums.
      const Index count = left == kVectors + 1 ? 2 : std::min(left, kVectors);
      with_constant<kVectors>(count, [&](auto vectors) HWY_ATTR {
        add_tile<vectors()>(buffer, rows, at.run, line, column, own + at.products, ahead);
      });
      column += count * kLanes;
    }
  }
  for (Index column = 0; column < columns; column += kLanes) {
    const auto term = [&](Index row, Vec sum) HWY_ATTR {
      return hn::MulAdd(broadcast(own[at.roots + row]), load(buffer + row * at.run + column), sum);
    };
    Vec sum0 = load(own + at.sums + column), sum1 = zero(), sum2 = zero(), sum3 = zero();
    Index row = 0;
    for (; row + 4 <= rows; row += 4) {
      sum0 = term(row, sum0), sum1 = term(row + 1, sum1);
      sum2 = term(row + 2, sum2), sum3 = term(row + 3, sum3);
    }
    for (; row < rows; ++row) sum0 = term(row, sum0);
    store((sum0 + sum1) + (sum2 + sum3), own + at.sums + column);
  }
}

template <class T>
void scatter_of(const T* values, const ClassRows tile, double* classes) {
  const Index columns = tile.rows.columns;
  const Index stride = tile.rows.row_stride;
  const ScatterLayout at(columns);
  // Buffers fill at uneven times, so each fetches twice the rows that it takes on average.
  const Index tiles =
      columns * columns / (2 * kLines * kVectors * kLanes) + columns / (2 * kLines) + 1;
  const Index step = std::min<Index>(2 * stride * Index{sizeof(T)} / tiles, 64);
  for (Index row = 0; row < tile.rows.rows; ++row) {
    if (tile.weights != nullptr && tile.weights[row] == 0) continue;
    const double root = tile.weights == nullptr ? 1 : std::sqrt(tile.weights[row]);
    const T* in = values + row * stride;
    double* own = classes + tile.classes[row] * at.size;
    const auto waiting = std::bit_cast<Index>(own[at.waiting]);
    own[at.waiting] = std::bit_cast<double>(waiting + 1);
    own[at.roots + waiting] = root;
    double* z = own + at.buffer + waiting * at.run;
    for (Index column = 0; column < columns; column += kLanes) {
      __builtin_prefetch(in + column + 8 * stride);
      store((load(in + column) - load(own + at.centre + column)) * broadcast(root), z + column);
    }
    if (waiting + 1 == kScatterRows) {
      empty_buffer(columns, own, {reinterpret_cast<const char*>(in + 8 * stride), step});
    }
  }
}

}  // namespace

void add_class_scatter(const ClassRows& tile, double* classes) {
  with_real_type(tile.rows,
                 [&](const auto* values) HWY_ATTR { scatter_of(values, tile, classes); });
}

void finish_class_scatter(Index columns, double* own) {
  empty_buffer(columns, own, {reinterpret_cast<const char*>(own), 0});
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(add_class_scatter);
HWY_EXPORT(finish_class_scatter);

void add_scatter(const ClassRows& rows, double* classes) {
  HWY_DYNAMIC_DISPATCH(add_class_scatter)(rows, classes);
}

void finish_scatter(Index columns, double* one_class) {
  HWY_DYNAMIC_DISPATCH(finish_class_scatter)(columns, one_class);
}

}  // namespace ogive::kernels
#endif
