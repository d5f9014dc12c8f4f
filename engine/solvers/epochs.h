// Mini-batch descent. In an epoch each part of the data walks from the same point through its own
// rows, in a seeded order, and the walks are averaged: parallel, and yet reproducible.
//
// An anchored walk is variance-reduced (Johnson and Zhang, "Accelerating stochastic gradient
// descent using predictive variance reduction", 2013). A batch B moves only the parameters that it
// touches, each by its share of the full gradient (Mania and others, "Perturbed iterate analysis
// for asynchronous stochastic optimization", 2017):
//
//   x_j -= step_j (g_B(x) - g_B(anchor) + share_j g(anchor))_j
#pragma once

#include "engine/solvers/run.h"

namespace ogive {

class Epochs {
 public:
  explicit Epochs(const Run& run);

  /// Fits the steps to the curvature at the run's point, unless the step is fixed.
  void scale_steps();
  /// The average walk from `from`, with `rate` times those steps; `anchored` at the run's point.
  Vector move(const Vector& from, double rate, bool anchored);

 private:
  struct Walker;
  void walk_through(const Shard& shard, Index seed, double rate, Walker& walker) const;

  const Run& run_;
  std::unique_ptr<Batches> batches_;
  Index rows_;
  Index batch_rows_;
  Index stripe_rows_;
  Index parts_ = 1;
  Index count_ = 0;
  Vector steps_;
  Vector diagonal_;
};

}  // namespace ogive
