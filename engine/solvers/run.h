// One run of a solver, and the solvers. To add one: a file, a line here, and a row in minimize.cpp.
#pragma once

#include "engine/runtime/vector_algebra.h"
#include "engine/solvers/monitor.h"
#include "engine/solvers/recall.h"

namespace ogive {

/// When a likelihood has fallen by this share, scores have typically moved by a fifth.
inline constexpr double kMoved = 0.02;

struct Run {
  const Objective& objective;
  const SolverOptions& options;
  VectorAlgebra algebra;
  Monitor monitor;
  /// The result, whenever the run ends. At first only `x` is set.
  Point point;
  bool warm = false;
  Recall* recall = nullptr;

  /// Evaluates `point`; throws `InvalidStart`.
  void start(Request curvature);
  /// Whether to stop at `point`, from which the solver would take `estimate.step`.
  bool done(const Estimate& estimate) { return monitor.done(point, estimate); }
  /// Ends a run that can make no more progress.
  void give_up(const Estimate& estimate = {}) { monitor.give_up(point, estimate); }
};

void run_conjugate_gradient(Run& run);
void run_coordinate(Run& run);
void run_gradient(Run& run);
void run_irls(Run& run);
void run_lbfgs(Run& run);
void run_momentum(Run& run);
void run_newton(Run& run);
void run_newton_cg(Run& run);
void run_stochastic(Run& run);

}  // namespace ogive
