// The forms of `add_gram`.
#pragma once

#include "kernels/gram.h"

namespace ogive::kernels {

/// Bytes in a packed panel of dense rows, which stays in L1, and the most rows that it has.
inline constexpr Index kPanelBytes = 24 << 10;
inline constexpr Index kMostPanelRows = 256;

inline Index total_stride(const Gram& job) {
  return job.total_stride != 0 ? job.total_stride : gram_stride(job.terms());
}

inline double* total_of(const Gram& job, Index matrix) {
  return job.totals + matrix * gram_stride(job.terms()) * total_stride(job);
}

inline double weight_of(const Gram& job, Index matrix, Index position) {
  return job.weights != nullptr ? job.weights[matrix * job.weight_stride + position] : 1;
}

void add_dense_gram(const Gram& job, RowSet rows, double* scratch);
void add_narrow_gram(const Gram& job, RowSet rows, double* scratch);
void add_sparse_gram(const Gram& job, RowSet rows, double* scratch);

}  // namespace ogive::kernels
