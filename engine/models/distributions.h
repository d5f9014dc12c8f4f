// Tails and quantiles of standard distributions, which keeps Boost.Math in one file.
#pragma once

namespace ogive {

/// Of Student's t, or with infinite degrees of freedom of the normal distribution. NaN gives NaN,
/// in the next two as well.
double two_sided_tail(double statistic, double degrees);
double chi_squared_tail(double statistic, double degrees);
double f_tail(double statistic, double degrees, double residual_degrees);

/// The value that has `tail` above it. Infinite degrees give the normal distribution's.
double student_quantile(double degrees, double tail);
/// The t whose two-sided interval has this level. Throws `OptionError` unless 0 < level < 1.
double critical_value(double level, double degrees);

/// The values that leave out `tail` on each side.
struct Quantiles {
  double lower;
  double upper;
};

Quantiles beta_interval(double a, double b, double tail);
/// With a rate of 1.
Quantiles gamma_interval(double shape, double tail);

double log_factorial(double count);

}  // namespace ogive
