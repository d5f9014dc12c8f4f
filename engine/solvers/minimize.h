// The one entry to every solver.
#pragma once

#include <ogive/errors.h>
#include <ogive/solver_options.h>

#include "engine/objectives/objective.h"
#include "engine/solvers/recall.h"

namespace ogive {

struct Solution {
  Vector x;
  Summary summary;
  /// The last that the solver used, if any. It must not outlive the objective.
  std::shared_ptr<const Curvature> curvature = nullptr;
};

class InvalidStart : public InputError {
 public:
  InvalidStart() : InputError("the objective or its derivatives are not finite at the start") {}
};

/// Throws `OptionError` for a solver that does not suit the objective, and `InvalidStart`.
/// `options.random_start` is for the caller to honour. A `warm` start is taken to be near the
/// optimum. Without `polish`, see `Monitor::forgo_polishing`.
Solution minimize(const Objective& objective, Vector start, const SolverOptions& options,
                  bool warm = false, Recall* recall = nullptr, bool polish = true);

}  // namespace ogive
