// Quantiles and draws of standard distributions, which keeps Boost in one file. Its draws, unlike
// the standard library's, are the same on every platform.
#pragma once

#include "engine/runtime/random.h"

namespace ogive::bayes {

/// The values that leave out `tail` on each side.
struct Interval {
  double lower;
  double upper;
};

Interval beta_interval(double a, double b, double tail);
/// With a rate of 1.
Interval gamma_interval(double shape, double tail);
/// The upper end. Infinite degrees give the Gaussian's.
double student_quantile(double degrees, double tail);
double log_factorial(double count);

double draw_gaussian(Random& random);
double draw_gamma(Random& random, double shape);
/// The logarithm of a gamma draw, which does not underflow where the shape is small.
double draw_log_gamma(Random& random, double shape);
double draw_poisson(Random& random, double mean);
Index draw_binomial(Random& random, Index trials, double probability);

}  // namespace ogive::bayes
