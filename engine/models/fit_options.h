// The checks on `FitOptions`.
#pragma once

#include <ogive/fit.h>

namespace ogive {

/// Throws `OptionError`, naming the option. `classes` is 0 for linear regression, and `outputs` is
/// the number of rows of the coefficients.
void validate(const FitOptions& options, Index columns, Index classes, Index outputs);

/// Whether any weight has a finite limit.
bool is_bounded(const FitOptions& options);

}  // namespace ogive
