// For callers to whom NaN is an error, and not a missing value.
#pragma once

#include <ogive/bayes.h>

#include "engine/data/dataset.h"

namespace ogive::bayes {

/// Throws an `InputError` that says where the first NaN is, if there is one.
void refuse_missing(const Dataset& data);

/// Whether the rows that were gathered under `BayesOptions::refuse_missing` need a second look.
/// Counts refuse a NaN as they meet it, and Gaussian statistics show that there was none.
bool may_lack_values(const BayesState& state);

}  // namespace ogive::bayes
