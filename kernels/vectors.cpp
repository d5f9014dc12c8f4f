#include "kernels/vectors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/vectors.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {

double dot(const double* left, const double* right, Index count) {
  // Enough independent sums to hide the latency of a multiply-add.
  constexpr Index kChains = 4;
  Vec sums[kChains] = {zero(), zero(), zero(), zero()};
  Index at = 0;
  for (; at + kChains * kLanes <= count; at += kChains * kLanes) {
    for (Index chain = 0; chain < kChains; ++chain) {
      const Index place = at + chain * kLanes;
      sums[chain] = hn::MulAdd(load(left + place), load(right + place), sums[chain]);
    }
  }
  for (; at + kLanes <= count; at += kLanes) {
    sums[0] = hn::MulAdd(load(left + at), load(right + at), sums[0]);
  }
  double sum = sum_of((sums[0] + sums[1]) + (sums[2] + sums[3]));
  for (; at < count; ++at) sum += left[at] * right[at];
  return sum;
}

void add_scaled(double factor, const double* source, double* target, Index count) {
  Index at = 0;
  for (; at + kLanes <= count; at += kLanes) {
    store(hn::MulAdd(broadcast(factor), load(source + at), load(target + at)), target + at);
  }
  for (; at < count; ++at) target[at] += factor * source[at];
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(dot);
HWY_EXPORT(add_scaled);

double dot(const double* left, const double* right, Index count) {
  return HWY_DYNAMIC_DISPATCH(dot)(left, right, count);
}

void add_scaled(double factor, const double* source, double* target, Index count) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(factor, source, target, count);
}

}  // namespace ogive::kernels
#endif
