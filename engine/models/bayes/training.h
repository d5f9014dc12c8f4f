// The steps of a fit.
#pragma once

#include "engine/models/bayes/batches.h"

namespace ogive::bayes {

/// Throws `InputError` unless there are rows, and one column of labels for them.
Dataset labelled_rows(const MatrixView& x, const MatrixView& y, const MatrixView& weights,
                      const Executor& executor);

/// Adds the data to `state.statistics`, in one pass, after widening the layout as the data needs.
/// A state without statistics is started from its options.
void add_rows(BayesState& state, const Dataset& data, Rows rows = Rows::all);

/// Adds another state's statistics, and its classes.
void add_state(BayesState& state, const BayesState& other);

/// Ledoit and Wolf's shrinkage for each class, and then for all rows together.
Vector ledoit_wolf_shrinkages(const BayesState& state, const Dataset& data);

/// Runs a solver on the log-posterior, or on the conditional likelihood, and sets the state's
/// displacement to where it ends.
Summary solve(BayesState& state, const Dataset& data, const SolverOptions& options);

}  // namespace ogive::bayes
