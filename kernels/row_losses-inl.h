// The losses of one vector of rows.
//
// Each loss is split as (a term that is exactly zero for a well-classified row) + log(1 + e), with
// e a sum of exponentials of non-positive numbers. So nothing overflows, and nothing cancels.

#if defined(OGIVE_KERNELS_ROW_LOSSES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_KERNELS_ROW_LOSSES_INL_H
#undef OGIVE_KERNELS_ROW_LOSSES_INL_H
#else
#define OGIVE_KERNELS_ROW_LOSSES_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>

#include "kernels/row_losses.h"
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {

// exp(-600) is zero for every purpose of a fit, and its products are not yet slow subnormals.
inline constexpr double kLeastExponent = -600;

HWY_INLINE Vec floored_exp(Vec exponent) {
  return hn::Exp(kDoubles, hn::Max(exponent, broadcast(kLeastExponent)));
}

HWY_INLINE Vec weights_at(const LossBlock& block, Index row) {
  return block.weights != nullptr ? load(block.weights + row) : broadcast(1);
}

HWY_INLINE Vec target_at(const LossBlock& block, Index output, Index row) {
  if (block.classes == nullptr) return load(block.targets + output * kBlockStride + row);
  return hn::IfThenElseZero(load(block.targets + row) == broadcast(block.classes[output]),
                            broadcast(1));
}

// Adds up weight * log(1 + e). Without weights it takes one logarithm for many rows, of the product
// (1 + a)(1 + b) = 1 + (a + b + ab), in which small terms keep their precision.
class LossSum {
 public:
  // An implicit constructor would not be compiled for the instruction set.
  HWY_INLINE LossSum() : sum_(zero()), product_(zero()) {}

  HWY_INLINE void add(const LossBlock& block, Vec weights, Vec e) {
    if (block.weights != nullptr) {
      sum_ = hn::MulAdd(weights, hn::Log1p(kDoubles, e), sum_);
      return;
    }
    product_ = hn::MulAdd(product_, e, product_ + e);
    if (++factors_ % kMostFactors == 0) flush();
  }
  HWY_INLINE void add_plain(Vec weights, Vec term) { sum_ = hn::MulAdd(weights, term, sum_); }
  HWY_INLINE double total() {
    if (factors_ % kMostFactors != 0) flush();
    return sum_of(sum_);
  }

 private:
  // A factor is at most the number of classes, so this many cannot overflow.
  static constexpr unsigned kMostFactors = 32;

  HWY_INLINE void flush() {
    sum_ = sum_ + hn::Log1p(kDoubles, product_);
    product_ = zero();
  }

  Vec sum_;
  Vec product_;
  unsigned factors_ = 0;
};

/// Leaves exp(-|score|) in the slopes, for `finish_logistic`.
HWY_INLINE void start_logistic(const LossBlock& block, Index row) {
  store(floored_exp(hn::Neg(hn::Abs(load(block.scores + row)))), block.slopes + row);
}

HWY_INLINE void finish_logistic(const LossBlock& block, Index row, LossSum& loss) {
  const Vec one = broadcast(1);
  const Vec score = load(block.scores + row);
  const Vec weights = weights_at(block, row);
  const Vec e = load(block.slopes + row);
  const Vec likelier = one / (one + e);
  const Vec other = e * likelier;
  const auto positive = score > zero();
  const Vec miss = hn::IfThenElseZero(positive, one) - target_at(block, 0, row);
  loss.add_plain(weights, miss * score);
  loss.add(block, weights, e);
  store(weights * (miss + hn::IfThenElse(positive, hn::Neg(other), other)), block.slopes + row);
  if (block.curvatures != nullptr) store(weights * other * likelier, block.curvatures + row);
}

HWY_INLINE void finish_squared(const LossBlock& block, Index output, Index row, LossSum& loss) {
  const Index at = output * kBlockStride + row;
  const Vec weights = weights_at(block, row);
  const Vec residual = load(block.scores + at) - load(block.targets + at);
  loss.add_plain(weights * residual, residual * broadcast(0.5));
  store(weights * residual, block.slopes + at);
  if (block.curvatures != nullptr) store(weights, block.curvatures + at);
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
