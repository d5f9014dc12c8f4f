// What every kernel needs of Highway. Included once for each instruction set.

#if defined(OGIVE_KERNELS_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_KERNELS_SIMD_INL_H
#undef OGIVE_KERNELS_SIMD_INL_H
#else
#define OGIVE_KERNELS_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include "kernels/block.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, kPadding>;
using Vec = hn::Vec<Doubles>;
inline constexpr Doubles kDoubles;
inline constexpr Index kLanes = hn::MaxLanes(kDoubles);

HWY_INLINE Vec zero() { return hn::Zero(kDoubles); }
HWY_INLINE Vec broadcast(double value) { return hn::Set(kDoubles, value); }
HWY_INLINE Vec load(const double* values) { return hn::LoadU(kDoubles, values); }
HWY_INLINE Vec load(const float* values) {
  return hn::PromoteTo(kDoubles, hn::LoadU(hn::Rebind<float, Doubles>(), values));
}
HWY_INLINE void store(Vec value, double* place) { hn::StoreU(value, kDoubles, place); }
HWY_INLINE double sum_of(Vec value) { return hn::GetLane(hn::SumOfLanes(kDoubles, value)); }

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
