#include "kernels/gram.h"

#include "kernels/gram_layouts.h"

namespace ogive::kernels {

Index gram_scratch(const Gram& job) {
  const Index stride = gram_stride(job.terms());
  if (job.features.is_sparse()) return 2 * (stride + 1) + job.features.columns;
  // Two packed copies, the first in whole panels; a few rows; and the centres and scales.
  constexpr Index kWidestPanel = 48;
  return (2 * stride + kWidestPanel) * kMostPanelRows + (2 * kPadding + 3) * (stride + kPadding);
}

void add_gram(const Gram& job, RowSet rows, double* scratch) {
  (job.features.is_sparse() ? add_sparse_gram : add_dense_gram)(job, rows, scratch);
}

}  // namespace ogive::kernels
