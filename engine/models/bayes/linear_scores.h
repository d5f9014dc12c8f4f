// Adds scores that are linear in some columns.
#pragma once

#include "engine/models/bayes/factor.h"
#include "kernels/sweep.h"

namespace ogive::bayes {

/// `job` has an output for each class, and `rows` are the block's within `job.features`. Returns
/// false, and adds nothing, if a score is not finite.
bool add_linear_scores(const kernels::Sweep& job, kernels::RowSet rows, ScoreBlock& block);

}  // namespace ogive::bayes
