// Keeps a solver's curvature estimate, and decides when a new or a better one is worth its cost:
// when the point has moved, or when slow progress has already cost as much as it would.
#pragma once

#include <deque>

#include "engine/solvers/run.h"

namespace ogive {

class Preconditioner {
 public:
  /// Evaluates the run's start, which may be `near` the optimum, with curvature of no more than
  /// `finest` detail.
  Preconditioner(Run& run, Detail finest, bool near = false);

  [[nodiscard]] const Curvature& curvature() const { return *curvature_; }
  [[nodiscard]] Detail detail() const { return detail_; }
  /// -M^-1 gradient, at the run's point.
  [[nodiscard]] Vector descent() const;
  /// For the monitor: what `step` would gain. A `corrected` step has learnt from the steps since M
  /// was made, and so needs less of a margin.
  [[nodiscard]] Estimate estimate(ConstSpan step, bool corrected = false);

  /// The detail with which to evaluate the next point, given the gap at this one.
  Request next_detail(double gap);
  /// Moves the run to `next`, and returns where it was.
  Point advance(Point next);
  /// Whether the last move brought new curvature.
  [[nodiscard]] bool renewed() const { return run_.point.curvature != nullptr; }

 private:
  [[nodiscard]] double extra_passes(Detail detail) const;
  [[nodiscard]] double passes_to_go() const;
  Detail worthwhile_detail(double gap);
  void adopt();
  [[nodiscard]] bool may_have_moved(double value) const;
  bool holds();

  struct Progress {
    double passes;
    double gap;
  };

  Run& run_;
  Detail finest_;
  Detail detail_;
  std::shared_ptr<const Curvature> curvature_;
  std::deque<Progress> progress_;
  double passes_at_detail_;
  double passes_at_build_ = 0;
  double value_at_build_ = 0;
  double patience_ = 1;
  /// M overstates the curvature too much, as a later diagonal has shown; and as the last step has.
  bool outdated_ = false;
  bool stale_ = false;
  /// A step has gained far less than it promised, and the gap is not yet small.
  bool overshoots_ = false;
  bool guarded_ = false;
};

}  // namespace ogive
