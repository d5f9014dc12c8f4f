#include "kernels/gaussian_scores.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gaussian_scores.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {

namespace {

HWY_INLINE void subtract_half(Vec squares, double* scores) {
  store(hn::NegMulAdd(broadcast(0.5), squares, load(scores)), scores);
}

template <bool kSkipMissing>
void diagonal(const double* panel, Index columns, const double* means, const double* scales,
              const double* constants, double* scores) {
  for (Index row = 0; row < kPanelRows; row += 4 * kLanes) {
    Vec sum0 = zero(), sum1 = sum0, sum2 = sum0, sum3 = sum0;
    for (Index column = 0; column < columns; ++column) {
      const auto add = [&](Index part, Vec sum) HWY_ATTR {
        const Vec x = load(panel + column * kPanelRows + row + part * kLanes);
        const Vec z = hn::Mul(hn::Sub(x, broadcast(means[column])), broadcast(scales[column]));
        if constexpr (kSkipMissing) {
          const Vec term = hn::MulAdd(z, z, broadcast(-2 * constants[column]));
          return hn::Add(sum, hn::IfThenZeroElse(hn::IsNaN(x), term));
        } else {
          return hn::MulAdd(z, z, sum);
        }
      };
      sum0 = add(0, sum0), sum1 = add(1, sum1), sum2 = add(2, sum2), sum3 = add(3, sum3);
    }
    subtract_half(sum0, scores + row);
    subtract_half(sum1, scores + row + kLanes);
    subtract_half(sum2, scores + row + 2 * kLanes);
    subtract_half(sum3, scores + row + 3 * kLanes);
  }
}

}  // namespace

bool panel_is_finite(const double* panel, Index columns) {
  // x - x is all zero bits for a finite x, and NaN otherwise.
  Vec any = zero();
  for (Index at = 0; at < columns * kPanelRows; at += kLanes) {
    const Vec x = load(panel + at);
    any = hn::Or(any, hn::Sub(x, x));
  }
  return hn::AllFalse(kDoubles, hn::IsNaN(any));
}

void diagonal_scores(const double* panel, Index columns, const double* means, const double* scales,
                     const double* constants, double* scores) {
  (constants != nullptr ? diagonal<true> : diagonal<false>)(panel, columns, means, scales,
                                                            constants, scores);
}

// Four rows of W by two vectors of rows: eight sums, which keeps two FMA units busy.
void whitened_scores(const double* panel, Index columns, const double* means,
                     const double* whitening, double* HWY_RESTRICT scratch, double* scores) {
  for (Index row = 0; row < kPanelRows; row += 2 * kLanes) {
    for (Index column = 0; column < columns; ++column) {
      const double* x = panel + column * kPanelRows + row;
      const Vec mean = broadcast(means[column]);
      store(hn::Sub(load(x), mean), scratch + 2 * column * kLanes);
      store(hn::Sub(load(x + kLanes), mean), scratch + (2 * column + 1) * kLanes);
    }
    Vec low = zero(), high = low;
    for (Index first = 0; first < columns; first += kWhiteningRows) {
      Vec low0 = zero(), low1 = low0, low2 = low0, low3 = low0;
      Vec high0 = low0, high1 = low0, high2 = low0, high3 = low0;
      const Index end = std::min(first + kWhiteningRows, columns);
      for (Index column = 0; column < end; ++column) {
        const Vec x_low = load(scratch + 2 * column * kLanes);
        const Vec x_high = load(scratch + (2 * column + 1) * kLanes);
        const auto add = [&](Index line, Vec& sum_low, Vec& sum_high) HWY_ATTR {
          const Vec factor = broadcast(whitening[(first + line) * columns + column]);
          sum_low = hn::MulAdd(factor, x_low, sum_low);
          sum_high = hn::MulAdd(factor, x_high, sum_high);
        };
        add(0, low0, high0), add(1, low1, high1), add(2, low2, high2), add(3, low3, high3);
      }
      const auto square = [&](Vec z_low, Vec z_high) HWY_ATTR {
        low = hn::MulAdd(z_low, z_low, low);
        high = hn::MulAdd(z_high, z_high, high);
      };
      square(low0, high0), square(low1, high1), square(low2, high2), square(low3, high3);
    }
    subtract_half(low, scores + row);
    subtract_half(high, scores + row + kLanes);
  }
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(panel_is_finite);
HWY_EXPORT(diagonal_scores);
HWY_EXPORT(whitened_scores);

bool all_finite(const double* panel, Index columns) {
  return HWY_DYNAMIC_DISPATCH(panel_is_finite)(panel, columns);
}

void add_diagonal_scores(const double* panel, Index columns, const double* means,
                         const double* scales, const double* constants, double* scores) {
  HWY_DYNAMIC_DISPATCH(diagonal_scores)(panel, columns, means, scales, constants, scores);
}

void add_whitened_scores(const double* panel, Index columns, const double* means,
                         const double* whitening, double* scratch, double* scores) {
  HWY_DYNAMIC_DISPATCH(whitened_scores)(panel, columns, means, whitening, scratch, scores);
}

}  // namespace ogive::kernels
#endif
