// Reading the weights and labels beside the features.
#pragma once

#include <algorithm>

#include "engine/data/shard.h"

namespace ogive {

/// The row's frequency, without any weight of its class.
inline double row_weight(const RowData& data, Index row) {
  return data.weights.absent() ? 1 : kernels::element(data.weights, row);
}

inline void gather_weights(const RowData& data, kernels::RowSet rows, double* out) {
  if (data.weights.absent()) {
    std::fill_n(out, rows.count, 1.0);
  } else {
    kernels::gather(data.weights, 0, rows, out);
  }
}

/// Class k's part of a fractional label, which has a column for each class or one for the second.
inline double class_share(const RowData& data, Index row, Index k) {
  if (data.targets.columns > 1) return kernels::element(data.targets, row, k);
  const double second = kernels::element(data.targets, row);
  return k == 1 ? second : 1 - second;
}

}  // namespace ogive
