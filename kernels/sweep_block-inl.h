// The parts of a sweep that do not read features: intercepts and padding.

#if defined(OGIVE_KERNELS_SWEEP_BLOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_KERNELS_SWEEP_BLOCK_INL_H
#undef OGIVE_KERNELS_SWEEP_BLOCK_INL_H
#else
#define OGIVE_KERNELS_SWEEP_BLOCK_INL_H
#endif

#include "kernels/simd-inl.h"
#include "kernels/sweep_block.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {

HWY_INLINE void clear_padding(double* values, Index outputs, Index count) {
  if (count % kPadding == 0) return;
  for (Index k = 0; k < outputs; ++k) {
    std::fill_n(values + k * kBlockStride + count, kPadding - count % kPadding, 0.0);
  }
}

HWY_INLINE void start_scores(const Sweep& job, const Block& block) {
  const Index padded = round_up(block.rows.count, kPadding);
  for (Index k = 0; k < score_count(job); ++k) {
    const Vec intercept = broadcast(k < job.scores.outputs ? job.intercepts[k] : 0);
    for (Index row = 0; row < padded; row += kLanes) {
      store(intercept, block.scores + k * kBlockStride + row);
    }
  }
}

/// From finished scores to factors, and their sums.
HWY_INLINE void make_factors(const Sweep& job, const Block& block,
                             const BlockFunction& fill_factors) {
  const Index outputs = job.sums + job.square_sums;
  clear_padding(block.scores, score_count(job), block.rows.count);
  fill_factors(block);
  clear_padding(block.factors, outputs, block.rows.count);
  for (Index k = 0; k < outputs; ++k) {
    Vec sum = zero();
    for (Index row = 0; row < block.rows.count; row += kLanes) {
      sum = sum + load(block.factors + k * kBlockStride + row);
    }
    job.totals[outputs * job.features.columns + k] += sum_of(sum);
  }
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
