// What the dense and the sparse sweep share.
#pragma once

#include <algorithm>

#include "kernels/sweep.h"

namespace ogive::kernels {

inline Index score_count(const Sweep& job) {
  return job.scores.outputs + (job.square_weights != nullptr ? 1 : 0);
}

/// Scratch space begins with a block's scores and factors.
inline Index block_scratch(const Sweep& job) {
  return (score_count(job) + job.sums + job.square_sums) * kBlockStride;
}

inline Block block_in(double* scratch, const Sweep& job, RowSet rows) {
  return {rows, scratch, scratch + score_count(job) * kBlockStride};
}

Index dense_scratch(const Sweep& job);
void sweep_dense(const Sweep& job, RowSet rows, double* scratch, const BlockFunction& fill_factors);
void sweep_sparse(const Sweep& job, RowSet rows, double* scratch,
                  const BlockFunction& fill_factors);

}  // namespace ogive::kernels
