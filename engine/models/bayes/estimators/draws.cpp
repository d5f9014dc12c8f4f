#include "engine/models/bayes/estimators/draws.h"

#include <boost/random/binomial_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>
#include <cmath>

namespace ogive::bayes {

double draw_gaussian(Random& random) { return boost::random::normal_distribution<>()(random); }

double draw_gamma(Random& random, double shape) {
  return boost::random::gamma_distribution<>(shape)(random);
}

double draw_log_gamma(Random& random, double shape) {
  const double boosted = draw_gamma(random, shape + 1);
  return std::log(boosted) + std::log1p(-random.uniform()) / shape;
}

double draw_poisson(Random& random, double mean) {
  // Beyond this, a count overflows the integer, and the Gaussian limit is exact to rounding.
  if (mean > 1e17) return std::round(mean + std::sqrt(mean) * draw_gaussian(random));
  return mean > 0 ? static_cast<double>(boost::random::poisson_distribution<Index>(mean)(random))
                  : 0;
}

Index draw_binomial(Random& random, Index trials, double probability) {
  return boost::random::binomial_distribution<Index>(trials, probability)(random);
}

}  // namespace ogive::bayes
