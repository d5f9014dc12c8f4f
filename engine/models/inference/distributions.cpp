#include "engine/models/inference/distributions.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

#include "engine/models/bayes/estimators/standard.h"

namespace ogive::inference {
namespace {

namespace policies = boost::math::policies;
using Policy = policies::policy<policies::promote_double<false>>;

}  // namespace

double two_sided_tail(double statistic, double degrees) {
  if (std::isinf(degrees)) return std::erfc(std::abs(statistic) / std::numbers::sqrt2);
  return f_tail(statistic * statistic, 1, degrees);
}

double critical_value(double level, double degrees) {
  if (!(level > 0 && level < 1)) {
    throw OptionError(fmt::format("level must be between 0 and 1, such as 0.95, not {}", level));
  }
  return bayes::student_quantile(degrees, (1 - level) / 2);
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

}  // namespace ogive::inference
