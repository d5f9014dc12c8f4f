// Gathers the Hessian's Gram matrices, sum_i h_i z_i z_i', during a pass: from all rows, or from a
// sample in which each row's chance follows its share of the Hessian's diagonal,
//
//   chance_i = min(1, rows wanted * h_i q_i / sum_i h_i q_i),   q_i = sum_j z_ij^2 / H_jj
//
// So rare levels and outliers, which a uniform sample would miss, are always in it.
#pragma once

#include <span>

#include "engine/objectives/regression/costs.h"
#include "engine/objectives/regression/passes.h"

namespace ogive::regression {

struct GramRequest {
  HessianPlan plan = {};
  bool guarded = false;
  /// If given, only these columns, in rising order.
  std::optional<std::span<const Index>> chosen = {};
  /// Where the plan samples or uses float32: 1 / H_jj for each column and the intercept.
  Vector inverse_diagonal = {};
  /// Where it samples: for each output, the rows wanted over the sum of h q.
  Vector rates = {};
  /// Where it uses float32: see `kernels::Gram`.
  Vector float_scales = {};
};

/// The result is the matrices, for the pairs of outputs (0, 0), (0, 1), ... (1, 1), ... or for each
/// block; then the largest q of a row taken. Holds on to its arguments.
Passenger gram_passenger(const Problem& problem, const GramRequest& request);

/// The position of the matrix for outputs k <= l.
inline Index pair_position(Index k, Index l, Index outputs) {
  return k * outputs - k * (k + 1) / 2 + l;
}

}  // namespace ogive::regression
