// Rough nanoseconds on one core, from the problem's shape alone, so that no choice of method
// depends on threads or timings. The constants were fitted on AVX2; only their ratios matter.
#pragma once

#include "engine/objectives/regression/problem.h"

namespace ogive::regression {

/// Which Hessian entries are gathered, and from how many rows.
struct HessianPlan {
  /// One block for each output, in place of the whole matrix.
  bool blocks = false;
  /// Rows in each Gram matrix, or 0 for all.
  double rows = 0;
  bool floats = false;
};

class Costs {
 public:
  explicit Costs(const Problem& problem);

  /// One row's share of the value and gradient.
  [[nodiscard]] double row() const;
  [[nodiscard]] double pass() const;
  /// One row's share of a Gram matrix over this many columns.
  [[nodiscard]] double gram_row(Index columns, bool floats) const;
  [[nodiscard]] double qr_row() const;
  /// What each adds to a pass; infinite if it would not fit in memory.
  [[nodiscard]] double hessian(const HessianPlan& plan) const;
  [[nodiscard]] double qr() const;

  [[nodiscard]] HessianPlan exact_plan() const;
  [[nodiscard]] HessianPlan sampled_plan() const;
  /// Gram matrices that a plan gathers.
  [[nodiscard]] Index matrices(const HessianPlan& plan) const;

 private:
  [[nodiscard]] HessianPlan sampled_plan(bool blocks) const;
  [[nodiscard]] double factor_size(bool blocks) const;

  kernels::Terms terms_;
  bool sparse_;
  bool squared_;
  double rows_;
  double entries_;
  double outputs_;
};

}  // namespace ogive::regression
