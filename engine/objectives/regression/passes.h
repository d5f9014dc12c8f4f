// The reads of the data that a regression's objective makes.
#pragma once

#include <functional>
#include <memory>

#include "engine/objectives/regression/row_loss.h"

namespace ogive::regression {

/// Sees each block of a shard after its loss, while its rows are in cache.
class BlockSink {
 public:
  virtual ~BlockSink() = default;
  virtual void add(const kernels::Block& block, const RowLoss& loss) = 0;
  virtual void finish() = 0;
};

/// A sum that shares a pass with the gradient.
struct Passenger {
  Index size = 0;
  double nanoseconds_per_row = 0;
  std::function<std::unique_ptr<BlockSink>(const Shard& shard, Span partial)> sink = {};
  Merge merge = add_to;
  /// See `kernels::Sweep`.
  const double* square_weights = nullptr;
  /// See `Request`.
  bool guarded = false;
};

/// Sums of each row's curvature h, laid out as the parameters. An intercept has the sum of h.
struct Moments {
  Vector sums;     ///< Of h z.
  Vector squares;  ///< Of h z^2.
};

/// Each gives the objective's value and gradient, the prior included.
Point gradient_pass(const Problem& problem, Vector x);
Point gradient_pass(const Problem& problem, Vector x, const Passenger& passenger, Vector& result);
/// Here each row's h is off by up to a thousandth, at random, so that sums of moments are equal
/// only where the columns are.
Point moments_pass(const Problem& problem, Vector x, Moments& moments, bool guarded = false);

Vector hessian_pass(const Problem& problem, ConstSpan x, ConstSpan direction);
/// See `Objective::reach`.
double reach_pass(const Problem& problem, ConstSpan x, ConstSpan step);

}  // namespace ogive::regression
