#include "engine/models/distributions.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

namespace ogive {
namespace {

namespace policies = boost::math::policies;
using Policy = policies::policy<policies::promote_double<false>,
                                policies::overflow_error<policies::ignore_error>>;

// Boost's series take about the root of the shape in terms, and it gives up after a million. Above
// this shape, Wilson and Hilferty's cube is exact to rounding.
constexpr double kHugeShape = 1e9;
// With a shape near zero, a quantile can lie nearer to an end than this, where Boost's search for
// it fails.
constexpr double kLeastQuantile = 1e-280;
// Below this, Boost's gamma functions overflow, and all the mass is at the ends already.
constexpr double kLeastShape = 1e-100;

// The value that has `below` under it and `above` over it; the smaller of those is exact.
double beta_quantile(double a, double b, double below, double above) {
  a = std::max(a, kLeastShape);
  b = std::max(b, kLeastShape);
  if (boost::math::ibeta(a, b, kLeastQuantile, Policy()) >= below) return 0;
  if (boost::math::ibeta(b, a, 1e-17, Policy()) >= above) return 1;
  return below < above ? boost::math::ibeta_inv(a, b, below, Policy())
                       : boost::math::ibetac_inv(a, b, above, Policy());
}

}  // namespace

double two_sided_tail(double statistic, double degrees) {
  if (std::isinf(degrees)) return std::erfc(std::abs(statistic) / std::numbers::sqrt2);
  return f_tail(statistic * statistic, 1, degrees);
}

double critical_value(double level, double degrees) {
  if (!(level > 0 && level < 1)) {
    throw OptionError(fmt::format("level must be between 0 and 1, such as 0.95, not {}", level));
  }
  return student_quantile(degrees, (1 - level) / 2);
}

double chi_squared_tail(double statistic, double degrees) {
  if (!std::isfinite(statistic)) return statistic > 0 ? 0 : statistic;
  return boost::math::gamma_q(degrees / 2, statistic / 2, Policy());
}

double f_tail(double statistic, double degrees, double residual_degrees) {
  const double ratio = degrees * statistic / residual_degrees;
  if (!std::isfinite(ratio)) return ratio > 0 ? 0 : ratio;
  // Whichever argument is further from 1 has its digits.
  return ratio > 1
             ? boost::math::ibeta(residual_degrees / 2, degrees / 2, 1 / (1 + ratio), Policy())
             : boost::math::ibetac(degrees / 2, residual_degrees / 2, ratio / (1 + ratio),
                                   Policy());
}

double student_quantile(double degrees, double tail) {
  if (degrees < 1 && boost::math::ibeta(degrees / 2, 0.5, kLeastQuantile, Policy()) >= 2 * tail)
    return HUGE_VAL;
  return -quantile(boost::math::students_t_distribution<double, Policy>(degrees), tail);
}

Quantiles gamma_interval(double shape, double tail) {
  if (shape < kLeastShape) return {0, 0};
  if (shape < kHugeShape) {
    return {boost::math::gamma_p_inv(shape, tail, Policy()),
            boost::math::gamma_q_inv(shape, tail, Policy())};
  }
  const double step = student_quantile(HUGE_VAL, tail) / (3 * std::sqrt(shape));
  const double centre = 1 - 1 / (9 * shape);
  return {shape * std::pow(centre - step, 3), shape * std::pow(centre + step, 3)};
}

Quantiles beta_interval(double a, double b, double tail) {
  if (std::min(a, b) < kHugeShape) {
    return {beta_quantile(a, b, tail, 1 - tail), beta_quantile(a, b, 1 - tail, tail)};
  }
  const double mean = a / (a + b);
  const double step = student_quantile(HUGE_VAL, tail) * std::sqrt(mean * (1 - mean) / (a + b));
  return {mean - step, mean + step};
}

double log_factorial(double count) {
  return count < 2 ? 0 : boost::math::lgamma(count + 1, Policy());
}

}  // namespace ogive
