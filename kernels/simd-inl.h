// What every kernel needs of Highway. Included once for each instruction set.

#if defined(OGIVE_KERNELS_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_KERNELS_SIMD_INL_H
#undef OGIVE_KERNELS_SIMD_INL_H
#else
#define OGIVE_KERNELS_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <type_traits>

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

/// The address is a number, since it may lie past the array.
HWY_INLINE void prefetch(std::uintptr_t address) {
  __builtin_prefetch(reinterpret_cast<const void*>(address));  // NOLINT(performance-no-int-to-ptr)
}

/// Calls `use` with `count`, which is from 1 to `kMost`, as a compile-time constant.
template <Index kMost, class Use>
HWY_INLINE void with_constant(Index count, const Use& use) {
  if constexpr (kMost > 1) {
    if (count < kMost) return with_constant<kMost - 1>(count, use);
  }
  use(std::integral_constant<Index, kMost>());
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
