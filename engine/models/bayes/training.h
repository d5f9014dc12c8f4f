// The steps of a fit that need the rows again, after the closed form.
#pragma once

#include "engine/models/bayes/batches.h"

namespace ogive::bayes {

/// Ledoit and Wolf's shrinkage for each class, and then for all rows together.
Vector ledoit_wolf_shrinkages(const BayesState& state, const Dataset& data);

/// Runs a solver on the log-posterior, or on the conditional likelihood, and sets the state's
/// displacement to where it ends.
Summary solve(BayesState& state, const Dataset& data, const SolverOptions& options);

}  // namespace ogive::bayes
