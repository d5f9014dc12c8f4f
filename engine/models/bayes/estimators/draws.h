// Draws from standard distributions, by Boost: unlike the standard library's, they are the same on
// every platform.
#pragma once

#include "engine/runtime/random.h"

namespace ogive::bayes {

double draw_gaussian(Random& random);
double draw_gamma(Random& random, double shape);
/// The logarithm of a gamma draw, which does not underflow where the shape is small.
double draw_log_gamma(Random& random, double shape);
double draw_poisson(Random& random, double mean);
Index draw_binomial(Random& random, Index trials, double probability);

}  // namespace ogive::bayes
