// What a fit reports about itself.
#pragma once

#include <ogive/matrix_view.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace ogive {

// Both are in <ogive/inference.h>.
struct Diagnosis;
struct Inference;

/// Why a solver stopped.
enum class Stop : std::uint8_t {
  converged,
  iteration_limit,
  time_limit,
  cancelled,
  no_finite_optimum,  ///< The classes are separable and no prior holds the weights.
  diverged,           ///< A fixed step was too large.
  small_change,       ///< A fixed step moved less than its threshold, short of the optimum.
  stalled,            ///< No step lowers the objective, yet the gap is not shown to be small.
};

/// The state after one iteration. Iteration 0 is the start.
struct Iteration {
  Index iteration = 0;
  double passes = 0;
  double seconds = 0;
  /// The value being minimised: the negative log-posterior, without its constants.
  double objective = 0;
  /// An estimate of `objective` minus its optimum, and the value at which the solver will stop.
  double gap = 0;
  double target_gap = 0;
};

struct Summary {
  /// The method that ran; never "auto".
  std::string solver;
  Stop stop = Stop::stalled;
  /// One sentence on `stop`, with what to do where the fit did not converge.
  std::string reason;
  Index iterations = 0;
  /// Reads of the data. A pass over a sample counts as its fraction.
  double passes = 0;
  double objective = 0;
  double gap = 0;
  double seconds = 0;
  std::vector<Iteration> trace;
  /// Null unless a regression was asked for them: see `FitOptions::inference`.
  std::shared_ptr<const Inference> inference = {};
  std::shared_ptr<const Diagnosis> diagnosis = {};

  [[nodiscard]] bool converged() const { return stop == Stop::converged; }
};

}  // namespace ogive
