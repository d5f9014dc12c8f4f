#include "kernels/sweep.h"

#include "kernels/sweep_block.h"

namespace ogive::kernels {

Index sweep_scratch(const Sweep& job) {
  // A sparse row's scores or factors are gathered side by side.
  const Index row = std::max(score_count(job), job.sums + job.square_sums);
  return block_scratch(job) + (job.features.is_sparse() ? row : dense_scratch(job));
}

void sweep(const Sweep& job, RowSet rows, double* scratch, const BlockFunction& fill_factors) {
  (job.features.is_sparse() ? sweep_sparse : sweep_dense)(job, rows, scratch, fill_factors);
}

}  // namespace ogive::kernels
