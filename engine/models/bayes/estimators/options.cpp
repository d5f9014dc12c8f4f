#include <fmt/core.h>
#include <ogive/option_table.h>

#include <algorithm>
#include <cmath>

#include "engine/models/bayes/estimators/posterior.h"

namespace ogive::bayes {
namespace {

// The options that each distribution takes, in the order of the enumeration.
constexpr auto kAccepted = std::to_array<std::string_view>(
    {"", " concentration ", " concentration min-levels ", " concentration ",
     " known-mean known-covariance mean mean-covariance mean-rows degrees scatter shape scale ",
     " shape rate ", " shape rate ", " known-lower shape scale "});
constexpr std::string_view kSigned =
    " known-lower known-mean known-covariance mean mean-covariance scatter ";

bool lists(std::string_view list, std::string_view name) {
  return list.find(fmt::format(" {} ", name)) != std::string_view::npos;
}

Vector numbers_of(const Vector& values) { return values; }
Vector numbers_of(const std::optional<double>& value) {
  return Vector(value ? 1 : 0, value.value_or(0));
}
Vector numbers_of(Index value) { return Vector(value != 0 ? 1 : 0, static_cast<double>(value)); }
Vector numbers_of(double /*level*/) { return {}; }
Vector numbers_of(Distribution /*distribution*/) { return {}; }

void require(bool holds, const char* message) {
  if (!holds) throw OptionError(message);
}

}  // namespace

void check_options(const EstimateOptions& options) {
  const Distribution distribution = options.distribution;
  require(distribution != Distribution::automatic, "distribution must be named for an estimate");
  require(options.level > 0 && options.level < 1, "level must be between 0 and 1");
  EstimateOptions copy = options;
  for_each_option(copy, [&](std::string_view name, std::string_view /*help*/, const auto& field) {
    for (const double value : numbers_of(field)) {
      if (!lists(kAccepted.at(static_cast<std::size_t>(distribution)), name)) {
        throw OptionError(
            fmt::format("{} is not for the {} distribution", name, name_of(distribution)));
      }
      if (!std::isfinite(value) || (value < 0 && !lists(kSigned, name))) {
        throw OptionError(fmt::format("{} must be finite{}", name,
                                      lists(kSigned, name) ? "" : " and not negative"));
      }
    }
  });
  if (distribution == Distribution::gaussian || distribution == Distribution::uniform) {
    require(options.shape.has_value() == options.scale.has_value(), "shape and scale go together");
  }
  const bool mean_prior = options.mean_rows || !options.mean_covariance.empty();
  const bool covariance_prior = options.degrees || options.shape;
  require(options.degrees.has_value() != options.scatter.empty(),
          "degrees and scatter go together");
  require(!options.degrees || !options.shape, "give shape and scale, or degrees and scatter");
  require(!options.mean_rows || options.mean_covariance.empty(),
          "give mean-rows or mean-covariance");
  require(options.mean.empty() != mean_prior,
          "mean goes together with mean-rows or mean-covariance");
  require(options.mean_covariance.empty() || !options.known_covariance.empty(),
          "mean-covariance needs known-covariance; to estimate the covariance too, use mean-rows");
  require(options.known_mean.empty() || options.known_covariance.empty(),
          "known-mean and known-covariance leave nothing to estimate");
  require(options.known_mean.empty() || !mean_prior, "known-mean leaves no mean to put a prior on");
  require(options.known_covariance.empty() || !covariance_prior,
          "known-covariance leaves no covariance to put a prior on");
}

Vector each_of(const Vector& values, std::string_view option, Index count, double otherwise) {
  if (std::ssize(values) == count) return values;
  if (values.size() <= 1) return Vector(count, by_column(values, 0, otherwise));
  throw OptionError(fmt::format("{} has {} entries; it needs 1{}", option, values.size(),
                                count == 1 ? "" : fmt::format(" or {}", count)));
}

}  // namespace ogive::bayes
