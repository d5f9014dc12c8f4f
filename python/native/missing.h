// Bayes models take NaN for a missing value, where scikit-learn's estimators refuse it.
#pragma once

#include <ogive/bayes.h>

namespace ogive::python {

/// Throws an `InputError` that says where the first NaN is, if there is one.
void refuse_missing(const MatrixView& x, const RuntimeOptions& runtime);

/// False where the statistics show that every row was complete, which saves a pass.
bool may_lack_values(const BayesState& state);

}  // namespace ogive::python
