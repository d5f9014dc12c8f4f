// Tails of the distributions that tests and intervals need. NaN gives NaN.
#pragma once

namespace ogive::inference {

/// Of Student's t, or with infinite degrees of freedom of the normal distribution.
double two_sided_tail(double statistic, double degrees);
/// The t whose two-sided interval has this level. Throws `OptionError` unless 0 < level < 1.
double critical_value(double level, double degrees);
double chi_squared_tail(double statistic, double degrees);
double f_tail(double statistic, double degrees, double residual_degrees);

}  // namespace ogive::inference
