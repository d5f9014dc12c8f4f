#include "engine/models/bayes/estimators/standard.h"

#include <boost/math/distributions/students_t.hpp>
#include <boost/random/binomial_distribution.hpp>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/poisson_distribution.hpp>

namespace ogive::bayes {
namespace {

namespace policies = boost::math::policies;
using Policy = policies::policy<policies::promote_double<false>,
                                policies::overflow_error<policies::ignore_error>>;

// Boost's series take about the root of the shape in terms, and it gives up after a million. Above
// this shape, Wilson and Hilferty's cube is exact to rounding.
constexpr double kHugeShape = 1e9;

}  // namespace

double student_quantile(double degrees, double tail) {
  return -quantile(boost::math::students_t_distribution<double, Policy>(degrees), tail);
}

Interval gamma_interval(double shape, double tail) {
  if (shape < kHugeShape) {
    return {boost::math::gamma_p_inv(shape, tail, Policy()),
            boost::math::gamma_q_inv(shape, tail, Policy())};
  }
  const double step = student_quantile(HUGE_VAL, tail) / (3 * std::sqrt(shape));
  const double centre = 1 - 1 / (9 * shape);
  return {shape * std::pow(centre - step, 3), shape * std::pow(centre + step, 3)};
}

Interval beta_interval(double a, double b, double tail) {
  if (std::min(a, b) < kHugeShape) {
    return {boost::math::ibeta_inv(a, b, tail, Policy()),
            boost::math::ibetac_inv(a, b, tail, Policy())};
  }
  const double mean = a / (a + b);
  const double step = student_quantile(HUGE_VAL, tail) * std::sqrt(mean * (1 - mean) / (a + b));
  return {mean - step, mean + step};
}

double log_factorial(double count) {
  return count < 2 ? 0 : boost::math::lgamma(count + 1, Policy());
}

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
