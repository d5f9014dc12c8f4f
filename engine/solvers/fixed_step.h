// The rules for a run with a step that the user has set: when it has settled, and when it diverges.
#pragma once

#include "engine/solvers/run.h"

namespace ogive {

class FixedStep {
 public:
  /// Call after the run has started.
  explicit FixedStep(Run& run) : run_(run), start_(run.point) {}

  /// Whether moving to `next` would be divergence; if so, ends the run. `descends` says that with a
  /// small enough step the value could not have risen.
  bool diverges(const Point& next, bool descends);
  /// Whether the run, which has just moved from `last`, has settled; if so, ends it.
  bool settled(ConstSpan last, const Estimate& estimate);

 private:
  [[nodiscard]] double safe_step() const;

  Run& run_;
  Point start_;
  int rises_ = 0;
};

}  // namespace ogive
