#include <ogive/estimate.h>

#include <algorithm>
#include <numeric>

#include "tests/bayes/samples.h"

namespace ogive::samples {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Density = std::function<double(double)>;

double log_gaussian(double x, double mean, double variance) {
  return -(std::log(2 * std::numbers::pi * variance) + (x - mean) * (x - mean) / variance) / 2;
}

// Compares with the unnormalised density `weight` on a grid, by the midpoint rule.
void expect_marginal(const ParameterEstimate& got, const Density& weight, double low, double high,
                     Index steps) {
  const double step = (high - low) / static_cast<double>(steps);
  double total = 0, moment = 0, below = 0, above = 0;
  for (Index at = 0; at < steps; ++at) {
    const double x = low + (static_cast<double>(at) + 0.5) * step, mass = weight(x);
    total += mass, moment += mass * x;
    below += mass * std::clamp((got.lower - x) / step + 0.5, 0.0, 1.0);
    above += mass * std::clamp((x - got.upper) / step + 0.5, 0.0, 1.0);
  }
  EXPECT_NEAR(got.mean, moment / total, 1e-4);
  EXPECT_NEAR(below / total, 0.025, 1e-4);
  EXPECT_NEAR(above / total, 0.025, 1e-4);
}

// One parameter, against numerical maximisation and integration.
void expect_numerical(const Vector& data, const EstimateOptions& options,
                      const std::function<double(double, double)>& log_density,
                      const Density& log_prior, double low, double high) {
  constexpr Index kSteps = 200'000;
  const Density likelihood = [&](double parameter) {
    return std::accumulate(data.begin(), data.end(), 0.0,
                           [&](double sum, double x) { return sum + log_density(x, parameter); });
  };
  const Density posterior = [&](double parameter) {
    return likelihood(parameter) + log_prior(parameter);
  };
  const auto peak = [&](const Density& function) {
    std::pair best(-HUGE_VAL, low);
    for (Index at = 1; at < kSteps; ++at) {
      const double x = std::lerp(low, high, static_cast<double>(at) / kSteps);
      best = std::max(best, {function(x), x});
    }
    return best.second;
  };
  const Estimates result = estimate(data, options);
  const ParameterEstimate& got = result.parameters.at(0);
  EXPECT_NEAR(got.maximum_likelihood, peak(likelihood), 2 * (high - low) / kSteps);
  EXPECT_NEAR(got.mode, peak(posterior), 2 * (high - low) / kSteps);
  EXPECT_NEAR(result.log_likelihood, likelihood(got.maximum_likelihood), 1e-12);
  expect_marginal(
      got, [&](double x) { return std::exp(posterior(x)); }, low, high, kSteps);
}

const Vector kCounts = {2, 0, 3, 1, 1, 4, 2, 2, 5, 1, 3, 2};
const Density kFlat = [](double) { return 0; };

TEST(Estimate, MatchesNumericalMaximisationAndIntegration) {
  const Vector coins = {1, 0, 0, 1, 1, 1, 0, 1};
  const auto bernoulli = [](double x, double p) { return std::log(x == 1 ? p : 1 - p); };
  expect_numerical(coins, {Distribution::bernoulli}, bernoulli, kFlat, 0, 1);
  expect_numerical(
      coins, {.distribution = Distribution::bernoulli, .concentration = {2, 5}}, bernoulli,
      [](double p) { return std::log(p) + 4 * std::log(1 - p); }, 0, 1);
  const auto poisson = [](double x, double rate) {
    return x * std::log(rate) - rate - std::lgamma(x + 1);
  };
  const auto exponential = [](double x, double rate) { return std::log(rate) - rate * x; };
  const auto gamma = [](double rate) { return 2 * std::log(rate) - 4 * rate; };
  expect_numerical(kCounts, {Distribution::poisson}, poisson, kFlat, 0, 10);
  expect_numerical(kCounts, {.distribution = Distribution::poisson, .shape = 3, .rate = 4}, poisson,
                   gamma, 0, 10);
  expect_numerical(kCounts, {.distribution = Distribution::exponential, .shape = 3, .rate = 4},
                   exponential, gamma, 0, 5);
  const auto uniform = [](double x, double upper) {
    return x <= upper ? -std::log(upper) : -HUGE_VAL;
  };
  expect_numerical(kCounts, {.distribution = Distribution::uniform, .known_lower = 0}, uniform,
                   kFlat, 0, 50);
  expect_numerical(
      kCounts, {.distribution = Distribution::uniform, .shape = 2, .scale = 6}, uniform,
      [](double upper) { return upper >= 6 ? -3 * std::log(upper) : -HUGE_VAL; }, 0, 50);
  expect_numerical(
      kCounts, {.known_covariance = {2}, .mean = {-1}, .mean_covariance = {0.5}},
      [](double x, double mean) { return log_gaussian(x, mean, 2); },
      [](double mean) { return log_gaussian(mean, -1, 0.5); }, -3, 6);
  expect_numerical(
      kCounts, {.shape = 3, .scale = 2, .known_mean = {2}},
      [](double x, double variance) { return log_gaussian(x, 2, variance); },
      [](double variance) { return -4 * std::log(variance) - 2 / variance; }, 0, 60);
}

// Two parameters, each integrated over the other.
void expect_numerical(const Estimates& result,
                      const std::function<double(double, double)>& log_posterior,
                      std::pair<double, double> first, std::pair<double, double> second,
                      Index steps) {
  const auto over = [&](std::pair<double, double> range, const Density& log_density) {
    double sum = 0;
    for (Index at = 0; at < steps; ++at) {
      sum += std::exp(
          log_density(std::lerp(range.first, range.second,
                                (static_cast<double>(at) + 0.5) / static_cast<double>(steps))));
    }
    return sum;
  };
  expect_marginal(
      result.parameters.at(0),
      [&](double a) { return over(second, [&](double b) { return log_posterior(a, b); }); },
      first.first, first.second, steps);
  expect_marginal(
      result.parameters.at(1),
      [&](double b) { return over(first, [&](double a) { return log_posterior(a, b); }); },
      second.first, second.second, steps);
  const double a = result.parameters[0].mode, b = result.parameters[1].mode;
  for (const double nudge : {-1e-5, 1e-5}) {
    EXPECT_LT(log_posterior(a + nudge, b), log_posterior(a, b));
    EXPECT_LT(log_posterior(a, b + nudge), log_posterior(a, b));
  }
}

TEST(Estimate, TwoParametersMatchNumericalIntegration) {
  Vector data;
  for (int copy = 0; copy < 3; ++copy) data.insert(data.end(), kCounts.begin(), kCounts.end());
  const auto likelihood = [](double mean, double variance) {
    return 3 *
           (12 * log_gaussian(0, 0, variance) - (78 - 52 * mean + 12 * mean * mean) / variance / 2);
  };
  expect_numerical(estimate(data), likelihood, {0, 4.5}, {0, 14}, 1000);
  expect_numerical(
      estimate(data, {.shape = 3, .scale = 2, .mean = {1}, .mean_rows = 4}),
      [&](double mean, double variance) {
        return likelihood(mean, variance) + log_gaussian(mean, 1, variance / 4) -
               4 * std::log(variance) - 2 / variance;
      },
      {0, 4.5}, {0, 14}, 1000);
  expect_numerical(
      estimate(data, {Distribution::uniform}),
      [](double lower, double upper) {
        return lower <= 0 && upper >= 5 ? -36 * std::log(upper - lower) : -HUGE_VAL;
      },
      {-3, 0}, {5, 8}, 1500);
  expect_numerical(
      estimate(Vector{0, 0, 1, 2, 2, 2},
               {.distribution = Distribution::categorical, .concentration = {2, 3, 4}}),
      [](double p, double q) {
        return p + q < 1 ? 3 * std::log(p * q) + 6 * std::log(1 - p - q) : -HUGE_VAL;
      },
      {0, 1}, {0, 1}, 1000);
}

// The draws' means and tails agree with the formulas, which are derived apart from them.
void expect_draws_agree(const Rows& rows, const EstimateOptions& options) {
  constexpr Index kDraws = 40'000;
  Estimator estimator(options);
  estimator.update(rows.view());
  const Vector draws = estimator.sample_posterior(kDraws, 5);
  EXPECT_EQ(estimator.sample_posterior(3, 5), estimator.sample_posterior(3, 5));
  EXPECT_NE(estimator.sample_posterior(3, 5), estimator.sample_posterior(3, 6));
  const std::vector<ParameterEstimate> parameters = estimator.estimate().parameters;
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const ParameterEstimate& expected = parameters[at];
    double mean = 0, below = 0, above = 0;
    for (std::size_t draw = at; draw < draws.size(); draw += parameters.size()) {
      mean += draws[draw] / kDraws,
          below += draws[draw]<expected.lower, above += draws[draw]> expected.upper;
    }
    EXPECT_NEAR(mean, expected.mean, 0.01 * (expected.upper - expected.lower));
    EXPECT_NEAR(below / kDraws, 0.025, 0.004);
    EXPECT_NEAR(above / kDraws, 0.025, 0.004);
  }
  // New data gives back the mode.
  Estimator again({.distribution = options.distribution,
                   .known_lower = options.known_lower,
                   .known_mean = options.known_mean,
                   .known_covariance = options.known_covariance});
  again.update(Rows{rows.columns, estimator.sample(kDraws, 5, 7)}.view());
  const std::vector<ParameterEstimate> recovered = again.estimate().parameters;
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    EXPECT_NEAR(recovered.at(at).maximum_likelihood, parameters[at].mode,
                0.04 * (parameters[at].upper - parameters[at].lower));
  }
}

TEST(Estimate, SamplersAgreeWithTheFormulas) {
  for (const auto distribution :
       {Distribution::categorical, Distribution::poisson, Distribution::exponential,
        Distribution::uniform, Distribution::gaussian}) {
    expect_draws_agree({1, kCounts}, {distribution});
  }
  expect_draws_agree({1, kCounts}, {.distribution = Distribution::uniform, .known_lower = -1});
  expect_draws_agree({1, {0, 1, 1}}, {Distribution::bernoulli});
  expect_draws_agree({3, kCounts}, {Distribution::multinomial});
  const Rows vectors = correlated_rows(25, 3, 1);
  expect_draws_agree(vectors, {.mean = {1}, .mean_rows = 2, .degrees = 5, .scatter = {1, 2, 3}});
  expect_draws_agree(vectors, {.known_mean = {0}});
  expect_draws_agree(
      vectors,
      {.known_covariance = {2, 1, 0, 1, 2, 1, 0, 1, 2}, .mean = {1}, .mean_covariance = {0.1}});
}

TEST(Estimate, VectorModesMaximiseThePosterior) {
  const Rows rows = correlated_rows(9, 2, 1);
  // The density of a pair as that of the first value times that of the second given it.
  const auto log_pair = [](double x, double y, const Vector& p, double rows_worth) {
    return log_gaussian(x, p[0], p[2] / rows_worth) +
           log_gaussian(y, p[1] + p[3] / p[2] * (x - p[0]),
                        (p[4] - p[3] * p[3] / p[2]) / rows_worth);
  };
  const auto likelihood = [&](const Vector& p) {
    double sum = 0;
    for (Index row = 0; row < 9; ++row) sum += log_pair(rows.x[2 * row], rows.x[2 * row + 1], p, 1);
    return sum;
  };
  const auto expect_peak = [](const Vector& point, std::size_t free,
                              const std::function<double(const Vector&)>& function) {
    for (std::size_t at = 0; at < 2 * free; ++at) {
      Vector moved = point;
      moved[at / 2] += at % 2 == 0 ? 1e-5 : -1e-5;
      EXPECT_LT(function(moved), function(point));
    }
  };
  const Estimates joint =
      estimate(rows.view(), {.mean = {1, -1}, .mean_rows = 2, .degrees = 4, .scatter = {1, 3}});
  Vector mode, likeliest;
  for (const ParameterEstimate& p : joint.parameters)
    mode.push_back(p.mode), likeliest.push_back(p.maximum_likelihood);
  expect_peak(likeliest, 5, likelihood);
  EXPECT_NEAR(joint.log_likelihood, likelihood(likeliest), 1e-12);
  expect_peak(mode, 5, [&](const Vector& p) {
    const double determinant = p[2] * p[4] - p[3] * p[3];
    return likelihood(p) + log_pair(1, -1, p, 2) - 3.5 * std::log(determinant) -
           (p[4] + 3 * p[2]) / determinant / 2;
  });
  const Estimates alone =
      estimate(rows.view(),
               {.known_covariance = {2, 1, 1, 3}, .mean = {1, -1}, .mean_covariance = {0.5, 0.2}});
  expect_peak({alone.parameters[0].mode, alone.parameters[1].mode, 2, 1, 3}, 2,
              [&](const Vector& p) {
                return likelihood(p) + log_gaussian(p[0], 1, 0.5) + log_gaussian(p[1], -1, 0.2);
              });
  for (const ParameterEstimate& p : estimate(rows.view()).parameters)
    EXPECT_NEAR(p.mode, p.maximum_likelihood, 1e-14);
}

TEST(Estimate, ReportsBoundariesAndImproperPosteriors) {
  const Estimates heads =
      estimate(Vector{1, 1}, {.distribution = Distribution::bernoulli, .concentration = {0.5}});
  EXPECT_EQ(heads.parameters[0].mode, 1);
  EXPECT_THAT(heads.notes, Contains(HasSubstr("boundary")));
  const Estimates both =
      estimate(Vector{0, 1}, {.distribution = Distribution::bernoulli, .concentration = {0.5}},
               Vector{0.1, 0.1});
  EXPECT_TRUE(std::isnan(both.parameters[0].mode));
  EXPECT_THAT(both.notes, Contains(HasSubstr("no single mode")));
  EXPECT_EQ(estimate(Vector{0, 0}, {Distribution::poisson}).parameters[0].mode, 0);
  for (const auto distribution :
       {Distribution::gaussian, Distribution::exponential, Distribution::uniform}) {
    Estimator estimator({distribution});
    estimator.update(Vector{0, 0});
    EXPECT_FALSE(estimator.estimate().proper);
    EXPECT_TRUE(std::isnan(estimator.estimate().parameters[0].lower));
    EXPECT_THROW((void)estimator.sample_posterior(1), InputError);
  }
  EXPECT_THROW(estimate(kCounts, {.rate = 1}), OptionError);
  EXPECT_THROW(estimate(kCounts, {.known_covariance = {-1}}), OptionError);
  EXPECT_THROW(estimate(Vector{1.5}, {Distribution::poisson}), BadValue);
  EXPECT_THROW(estimate(Vector{kNan}), InputError);
}

TEST(Estimate, TakesWeightsGapsMergesAndHugeCounts) {
  Estimator first, second;
  first.update(Vector{4e9, kNan}, Vector{3, 2});
  second.update(Vector{4e9 + 4});
  first.merge(second);
  const Estimates result = first.estimate();
  EXPECT_EQ(result.missing_weight, 2);
  EXPECT_EQ(result.parameters[0].mode, 4e9 + 1);
  EXPECT_EQ(result.parameters[1].mode, 3);
  // 3! / (2! 1!) (2/3)^2 (1/3)
  EXPECT_NEAR(estimate(Rows{2, {2, 1}}.view(), {Distribution::multinomial}).log_likelihood,
              std::log(4.0 / 9), 1e-14);
  for (const double count : {1e8, 1e14}) {
    EXPECT_NEAR((estimate(Vector{count}, {Distribution::poisson}).parameters[0].upper - count) /
                    std::sqrt(count),
                1.96, 1e-3);
    const Estimates coin = estimate(Vector{0, 1}, {Distribution::bernoulli}, Vector{count, count});
    EXPECT_NEAR((coin.parameters[0].upper - 0.5) * std::sqrt(8 * count), 1.96, 1e-3);
  }
}

}  // namespace
}  // namespace ogive::samples
