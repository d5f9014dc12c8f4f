// What all predictions from linear scores check.
#pragma once

#include <ogive/linear_models.h>

#include "engine/data/shard.h"
#include "kernels/sweep.h"

namespace ogive {

/// Throws `InputError` unless the features and the offsets suit the coefficients.
void check_widths(const Coefficients& coefficients, const MatrixView& x, const MatrixView& offsets);

/// Adds the offsets to a block's first scores. Throws `InputError` if one is not finite.
void finish_scores(const Shard& shard, const kernels::Block& block, Index outputs);

}  // namespace ogive
