#include "bench/plain_read.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/plain_read.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {

double plain_read(const void* bytes, std::size_t count, std::size_t ahead) {
  constexpr Index kStep = 4 * kPadding;
  const auto* values = static_cast<const double*>(bytes);
  Vec even = zero();
  Vec odd = zero();
  for (std::size_t left = count / sizeof(double); left >= kStep; left -= kStep, values += kStep) {
    for (Index at = 0; at < kStep && ahead > 0; at += kPadding) {
      __builtin_prefetch(values + at + ahead / sizeof(double));
    }
    for (Index at = 0; at < kStep; at += 2 * kLanes) {
      even = hn::Xor(even, load(values + at));
      odd = hn::Xor(odd, load(values + at + kLanes));
    }
  }
  return hn::GetLane(hn::Xor(even, odd));
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {
HWY_EXPORT(plain_read);
}

double ogive::bench::plain_read(const void* bytes, std::size_t count, std::size_t ahead) {
  using namespace kernels;  // NOLINT(google-build-using-namespace): the dispatch macro needs it.
  return HWY_DYNAMIC_DISPATCH(plain_read)(bytes, count, ahead);
}
#endif
