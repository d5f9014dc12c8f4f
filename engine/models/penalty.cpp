#include "engine/models/penalty.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <cmath>

namespace ogive {
namespace {

double inverse_of(std::string_view name, double value, int power = 1) {
  const double inverse = 1 / std::pow(value, power);
  if (value > 0 && std::isfinite(inverse)) return inverse;
  throw OptionError(fmt::format("{} must be a positive number, not {}", name, value));
}

}  // namespace

Penalty penalty_of(const Prior& prior) {
  if (const auto* gaussian = std::get_if<GaussianPrior>(&prior)) {
    return {.l2 = inverse_of("kappa", gaussian->kappa, 2)};
  }
  if (const auto* laplace = std::get_if<LaplacePrior>(&prior))
    return {.l1 = inverse_of("C", laplace->c)};
  const auto* net = std::get_if<ElasticNetPrior>(&prior);
  if (net == nullptr) return {};
  if (!(net->l1_ratio >= 0 && net->l1_ratio <= 1)) {
    throw OptionError(fmt::format("l1-ratio must be from 0 to 1, not {}", net->l1_ratio));
  }
  const double strength = inverse_of("C", net->c);
  return {net->l1_ratio * strength, (1 - net->l1_ratio) * strength};
}

Prior with_c(const Prior& prior, double c) {
  inverse_of("C", c);
  if (std::holds_alternative<GaussianPrior>(prior)) return GaussianPrior{std::sqrt(c)};
  if (std::holds_alternative<LaplacePrior>(prior)) return LaplacePrior{c};
  if (const auto* net = std::get_if<ElasticNetPrior>(&prior))
    return ElasticNetPrior{c, net->l1_ratio};
  throw OptionError("C is the strength of a prior, and this model has none");
}

}  // namespace ogive
