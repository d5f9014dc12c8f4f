#include "kernels/gram.h"

#include <bit>

#include "kernels/gram_layouts.h"

namespace ogive::kernels {

namespace {

bool is_narrow(const Gram& job, RowSet rows) {
  // Beyond this, the totals no longer share L1 with the rows.
  constexpr Index kMostColumns = 64;
  if (job.columns() == 0 || job.columns() > kMostColumns || rows.count == 0 || job.matrices > 1 ||
      job.float_scales != nullptr || job.parts > 1 || job.row_limit > 0) {
    return false;
  }
  std::uint64_t signs = 0;
  for (Index row = 0; row < rows.count && job.weights != nullptr; ++row)
    signs |= std::bit_cast<std::uint64_t>(job.weights[row]);
  return std::bit_cast<std::int64_t>(signs) >= 0;
}

}  // namespace

Index gram_scratch(const Gram& job) {
  const Index stride = gram_stride(job.terms());
  if (job.features.is_sparse()) return 2 * (stride + 1) + job.features.columns;
  // Two packed copies, the first in whole panels; a few rows; and the centres and scales.
  constexpr Index kWidestPanel = 48;
  return (2 * stride + kWidestPanel) * kMostPanelRows + (2 * kPadding + 3) * (stride + kPadding);
}

void add_gram(const Gram& job, RowSet rows, double* scratch) {
  if (job.features.is_sparse()) return add_sparse_gram(job, rows, scratch);
  (is_narrow(job, rows) ? add_narrow_gram : add_dense_gram)(job, rows, scratch);
}

}  // namespace ogive::kernels
