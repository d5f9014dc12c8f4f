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

// All the sources are read side by side, which keeps more of memory busy than one at a time.
void combine(const double* factors, const double* const* sources, Index terms, double* target,
             Index count) {
  constexpr Index kVectors = 4;
  Index at = 0;
  for (; at + kVectors * kLanes <= count; at += kVectors * kLanes) {
    Vec sums[kVectors] = {zero(), zero(), zero(), zero()};
    for (Index term = 0; term < terms; ++term) {
      for (Index v = 0; v < kVectors; ++v)
        sums[v] =
            hn::MulAdd(broadcast(factors[term]), load(sources[term] + at + v * kLanes), sums[v]);
    }
    for (Index v = 0; v < kVectors; ++v) store(sums[v], target + at + v * kLanes);
  }
  for (; at < count; ++at) {
    double sum = 0;
    for (Index term = 0; term < terms; ++term) sum += factors[term] * sources[term][at];
    target[at] = sum;
  }
}

double sum_where_equal(const double* labels, double label, const double* weights, Index count) {
  const auto matched = [&](Index at) HWY_ATTR {
    return hn::IfThenElseZero(load(labels + at) == broadcast(label),
                              weights != nullptr ? load(weights + at) : broadcast(1));
  };
  Vec sums = zero();
  Index at = 0;
  for (; at + 2 * kLanes <= count; at += 2 * kLanes)
    sums = sums + (matched(at) + matched(at + kLanes));
  double sum = sum_of(sums);
  for (; at < count; ++at) sum += labels[at] != label ? 0 : weights != nullptr ? weights[at] : 1;
  return sum;
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(dot);
HWY_EXPORT(add_scaled);
HWY_EXPORT(combine);
HWY_EXPORT(sum_where_equal);

double dot(const double* left, const double* right, Index count) {
  return HWY_DYNAMIC_DISPATCH(dot)(left, right, count);
}

void add_scaled(double factor, const double* source, double* target, Index count) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(factor, source, target, count);
}

void combine(const double* factors, const double* const* sources, Index terms, double* target,
             Index count) {
  HWY_DYNAMIC_DISPATCH(combine)(factors, sources, terms, target, count);
}

double sum_where_equal(const double* labels, double label, const double* weights, Index count) {
  return HWY_DYNAMIC_DISPATCH(sum_where_equal)(labels, label, weights, count);
}

}  // namespace ogive::kernels
#endif
