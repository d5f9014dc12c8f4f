// Each loss is split as (a term that is exactly zero for a well-classified row) + log(1 + e), with
// e a sum of exponentials of non-positive numbers. So nothing overflows, and nothing cancels.
#include "kernels/row_losses.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/row_losses.cpp"
#include <hwy/foreach_target.h>
// Highway's own order: the loop over targets comes first.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {
namespace {

// exp(-600) is zero for every purpose of a fit, and its products are not yet slow subnormals.
constexpr double kLeastExponent = -600;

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
class LogSum {
 public:
  // An implicit constructor would not be compiled for the instruction set.
  HWY_INLINE LogSum() : sum_(zero()), product_(zero()) {}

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

HWY_INLINE Vec highest(const double* scores, Index outputs, Vec top) {
  for (Index k = 0; k < outputs; ++k) top = hn::Max(top, load(scores + k * kBlockStride));
  return top;
}

// The sum of exp(score - top) over all classes but one that has the top score.
struct Others {
  Vec sum;
  Vec ties;

  HWY_INLINE void add(Vec below_top, Vec exponential) {
    sum = sum + hn::IfThenZeroElse(below_top == zero(), exponential);
    ties = ties + hn::IfThenElseZero(below_top == zero(), broadcast(1));
  }
  [[nodiscard]] HWY_INLINE Vec total() const { return sum + ties; }
};

template <bool kLogarithm>
void normalise(double* scores, Index outputs, Index count) {
  for (double* row = scores; row < scores + count; row += kLanes) {
    const Vec top = highest(row, outputs, load(row));
    Others others{zero(), broadcast(-1)};
    for (Index k = 0; k < outputs; ++k) {
      const Vec below_top = load(row + k * kBlockStride) - top;
      const Vec exponential = hn::Exp(kDoubles, hn::Max(below_top, broadcast(-800)));
      others.add(below_top, exponential);
      store(kLogarithm ? below_top : exponential, row + k * kBlockStride);
    }
    const Vec total =
        kLogarithm ? hn::Log1p(kDoubles, others.total()) : others.total() + broadcast(1);
    for (Index k = 0; k < outputs; ++k) {
      const Vec value = load(row + k * kBlockStride);
      store(kLogarithm ? value - total : value / total, row + k * kBlockStride);
    }
  }
}

}  // namespace

HWY_FLATTEN double logistic_loss(const LossBlock& given) {
  const LossBlock block = given;
  const Vec one = broadcast(1);
  // Exponentials come first, in a loop short enough for the processor to overlap its long chains.
  for (Index row = 0; row < block.count; row += kLanes) {
    store(floored_exp(hn::Neg(hn::Abs(load(block.scores + row)))), block.slopes + row);
  }
  LogSum loss;
  for (Index row = 0; row < block.count; row += kLanes) {
    const Vec score = load(block.scores + row);
    const Vec target = target_at(block, 0, row);
    const Vec weights = weights_at(block, row);
    const Vec e = load(block.slopes + row);
    const Vec likelier = one / (one + e);
    const Vec other = e * likelier;
    const auto positive = score > zero();
    const Vec miss = hn::IfThenElseZero(positive, one) - target;
    loss.add_plain(weights, miss * score);
    loss.add(block, weights, e);
    store(weights * (miss + hn::IfThenElse(positive, hn::Neg(other), other)), block.slopes + row);
    if (block.curvatures != nullptr) store(weights * other * likelier, block.curvatures + row);
  }
  return loss.total();
}

HWY_FLATTEN double softmax_loss(const LossBlock& given) {
  const LossBlock block = given;
  const Vec one = broadcast(1);
  LogSum loss;
  for (Index row = 0; row < block.count; row += kLanes) {
    const double* const scores = block.scores + row;
    const Vec weights = weights_at(block, row);
    const Vec top = highest(scores, block.outputs, block.reference ? zero() : load(scores));
    Others others{zero(), broadcast(-1)};
    for (Index k = 0; k < block.outputs; ++k) {
      const Vec below_top = load(scores + k * kBlockStride) - top;
      const Vec exponential = floored_exp(below_top);
      others.add(below_top, exponential);
      store(exponential, block.probabilities + k * kBlockStride + row);
    }
    if (block.reference) others.add(top, floored_exp(hn::Neg(top)));
    const Vec scale = one / (one + others.total());
    const Vec not_top = others.total() * scale;
    Vec shortfall = zero();
    Vec reference_target = one;
    for (Index k = 0; k < block.outputs; ++k) {
      const Index at = k * kBlockStride + row;
      const Vec target = target_at(block, k, row);
      const Vec probability = load(block.probabilities + at) * scale;
      const Vec score = load(block.scores + at);
      shortfall = hn::MulAdd(target, top - score, shortfall);
      reference_target = reference_target - target;
      store(probability, block.probabilities + at);
      const Vec slope =
          hn::IfThenElse(score == top, (one - target) - not_top, probability - target);
      store(weights * slope, block.slopes + at);
      if (block.curvatures == nullptr) continue;
      const Vec complement = hn::IfThenElse(score == top, not_top, one - probability);
      store(weights * probability * complement, block.curvatures + at);
    }
    if (block.reference) shortfall = hn::MulAdd(reference_target, top, shortfall);
    loss.add_plain(weights, shortfall);
    loss.add(block, weights, others.total());
  }
  return loss.total();
}

double squared_loss(const LossBlock& given) {
  const LossBlock block = given;
  Vec sum = zero();
  for (Index k = 0; k < block.outputs; ++k) {
    for (Index row = 0; row < block.count; row += kLanes) {
      const Index at = k * kBlockStride + row;
      const Vec weights = weights_at(block, row);
      const Vec residual = load(block.scores + at) - load(block.targets + at);
      sum = hn::MulAdd(weights * residual, residual, sum);
      store(weights * residual, block.slopes + at);
      if (block.curvatures != nullptr) store(weights, block.curvatures + at);
    }
  }
  return sum_of(sum) / 2;
}

void softmax(double* scores, Index outputs, Index count) {
  normalise<false>(scores, outputs, count);
}

void log_softmax(double* scores, Index outputs, Index count) {
  normalise<true>(scores, outputs, count);
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(logistic_loss);
HWY_EXPORT(softmax_loss);
HWY_EXPORT(squared_loss);
HWY_EXPORT(softmax);
HWY_EXPORT(log_softmax);

double logistic_loss(const LossBlock& block) { return HWY_DYNAMIC_DISPATCH(logistic_loss)(block); }
double softmax_loss(const LossBlock& block) { return HWY_DYNAMIC_DISPATCH(softmax_loss)(block); }
double squared_loss(const LossBlock& block) { return HWY_DYNAMIC_DISPATCH(squared_loss)(block); }

void softmax(double* scores, Index outputs, Index count) {
  HWY_DYNAMIC_DISPATCH(softmax)(scores, outputs, count);
}

void log_softmax(double* scores, Index outputs, Index count) {
  HWY_DYNAMIC_DISPATCH(log_softmax)(scores, outputs, count);
}

}  // namespace ogive::kernels
#endif
