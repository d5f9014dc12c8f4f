// The one entry to every solver.
#pragma once

#include <ogive/solver_options.h>

#include "engine/objectives/objective.h"

namespace ogive {

struct Solution {
  Vector x;
  Summary summary;
};

/// Throws `OptionError` for a solver that does not suit the objective, and `InvalidStart` if the
/// objective is not finite at `start`. `options.random_start` is for the caller to honour.
Solution minimize(const Objective& objective, Vector start, const SolverOptions& options);

}  // namespace ogive
