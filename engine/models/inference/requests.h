// Which standard errors a fit may have, and which it gets unasked.
#pragma once

#include <string_view>

#include "engine/models/inference/goodness.h"

namespace ogive::inference {

/// Empty where errors are valid.
std::string_view why_invalid(const FitOptions& options, Penalty penalty);
/// What `automatic` stands for. Throws `OptionError` for clustered errors without clusters.
StandardErrors settled_kind(const regression::Problem& problem, StandardErrors asked,
                            const RowTotals& totals);
/// `has_hessian` says that the solver has made it already.
bool is_cheap(const regression::Problem& problem, bool has_hessian);

/// Throws `OptionError` for errors or a prior that do not suit the rest of the options.
void validate(const FitOptions& options, bool linear);

/// Whether `explain` will take the fit to full precision sooner than its solver would.
bool will_finish(const RegressionSetup& setup, Penalty penalty);

}  // namespace ogive::inference
