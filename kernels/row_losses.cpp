#include "kernels/row_losses.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/row_losses.cpp"
#include <hwy/foreach_target.h>

#include "kernels/row_losses-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {
namespace {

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
  // Exponentials come first, in a loop short enough for the processor to overlap its long chains.
  for (Index row = 0; row < block.count; row += kLanes) start_logistic(block, row);
  LossSum loss;
  for (Index row = 0; row < block.count; row += kLanes) finish_logistic(block, row, loss);
  return loss.total();
}

HWY_FLATTEN double softmax_loss(const LossBlock& given) {
  const LossBlock block = given;
  const Vec one = broadcast(1);
  LossSum loss;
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

HWY_FLATTEN double squared_loss(const LossBlock& given) {
  const LossBlock block = given;
  LossSum loss;
  for (Index k = 0; k < block.outputs; ++k) {
    for (Index row = 0; row < block.count; row += kLanes) finish_squared(block, k, row, loss);
  }
  return loss.total();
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
