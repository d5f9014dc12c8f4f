// The checks on `FitOptions`.
#pragma once

#include <ogive/fit.h>

namespace ogive {

/// Throws `OptionError`, naming the option. `classes` is 0 for linear regression, and `outputs` is
/// the number of rows of the coefficients.
void validate(const FitOptions& options, Index columns, Index classes, Index outputs);

}  // namespace ogive
