// What a fit says about itself once the solver is done.
#pragma once

#include "engine/models/regression_fit.h"

namespace ogive::inference {

/// Sets the summary's inference and diagnosis, as the options ask. A fit that reports errors is
/// first taken to full precision; but one made `earlier` stays as it is, and its rows are checked.
/// Its parameters may be left empty.
void explain(const RegressionSetup& setup, Penalty penalty, RegressionFit& fit,
             bool earlier = false);

}  // namespace ogive::inference
