#include "kernels/class_positions.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/class_positions.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {

bool find_classes(const double* labels, Index count, std::span<const double> classes,
                  std::int32_t* positions, double* totals) {
  const hn::Rebind<std::int32_t, Doubles> integers;
  Index found = 0;
  with_constant<kFewClasses>(std::ssize(classes), [&](auto size) HWY_ATTR {
    Vec sums[size()];
    for (Vec& sum : sums) sum = zero();
    for (Index at = 0; at < count; at += kLanes) {
      Vec position = zero();
      for (Index k = 0; k < size(); ++k) {
        const auto is = hn::Eq(load(labels + at), broadcast(classes[k]));
        sums[k] = sums[k] + hn::IfThenElseZero(is, broadcast(1));
        position = hn::IfThenElse(is, broadcast(static_cast<double>(k)), position);
      }
      hn::StoreU(hn::DemoteTo(integers, position), integers, positions + at);
    }
    for (Index k = 0; k < size(); ++k) found += static_cast<Index>(totals[k] = sum_of(sums[k]));
  });
  return found == count;
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(find_classes);

bool find_classes(const double* labels, Index count, std::span<const double> classes,
                  std::int32_t* positions, double* totals) {
  return HWY_DYNAMIC_DISPATCH(find_classes)(labels, count, classes, positions, totals);
}

}  // namespace ogive::kernels
#endif
