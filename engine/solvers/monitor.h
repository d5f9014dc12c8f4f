// What every solver shares: the trace, the callback, the limits, and when and why to stop.
#pragma once

#include <ogive/solver_options.h>

#include <chrono>
#include <string>

#include "engine/solvers/convergence.h"
#include "engine/solvers/journal.h"

namespace ogive {

class Monitor {
 public:
  Monitor(const Objective& objective, const SolverOptions& options, Index most_iterations);

  /// Moves `x` to where the journal says that an earlier run got to, and counts on from there.
  bool resume(Vector& x);
  /// Ends at the target, and takes the last step untried: the caller will check it, and go on.
  void forgo_polishing();
  /// Records an iteration, and returns whether it is the last. The last may still take the
  /// estimate's step, which changes `point.x` and `point.value`.
  bool done(Point& point, const Estimate& estimate);
  /// Ends the run: as converged if that can be shown, and otherwise as `stop`. An estimate is
  /// needed only where the objective is not smooth.
  void give_up(Point& point, const Estimate& estimate = {}, Stop stop = Stop::stalled,
               std::string_view why = {});
  void stop(const Point& point, Stop stop, std::string reason);

  /// The gap that counts as converged, and the one at which the run will end.
  [[nodiscard]] double target(double value) const { return convergence_.target(value); }
  [[nodiscard]] double aim(double value) const;
  [[nodiscard]] bool at_iteration_limit() const { return iterations_ >= most_iterations_; }
  Summary take_summary();

 private:
  [[nodiscard]] double seconds() const;
  [[nodiscard]] Bookmark::Effort effort() const;
  bool has_ended(Point& point, const Estimate& estimate);
  [[nodiscard]] bool is_idle() const;
  void stall(const Point& point);
  bool conclude(Point& point, const Estimate& estimate, const Verdict& verdict);
  [[nodiscard]] std::string shortfall(const Point& point) const;

  const Objective& objective_;
  const SolverOptions& options_;
  Convergence convergence_;
  Bookmark bookmark_;
  Index most_iterations_;
  bool hands_over_ = false;
  Index iterations_ = -1;
  /// The iteration at which going on to full precision is given up; 0 where it is not tried.
  Index polish_until_;
  double first_passes_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  Summary summary_;
};

}  // namespace ogive
