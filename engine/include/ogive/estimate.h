// Estimating one distribution's parameters, with conjugate priors. NaN is a missing value.
#pragma once

#include <ogive/bayes.h>

#include <optional>
#include <string>
#include <vector>

namespace ogive {

/// Every prior is flat unless it is given, which makes the mode the maximum likelihood estimate.
/// A vector has one entry for all, or one each. A matrix is row-major, or just its diagonal, or
/// one number for all of its diagonal.
struct EstimateOptions {
  /// Gaussian and multinomial take any number of columns, and the others one.
  Distribution distribution = Distribution::gaussian;
  /// The probability inside each credible interval, with equal tails.
  double level = 0.95;

  /// Bernoulli: Beta(a, b), where a goes with 1. Categorical and multinomial: Dirichlet.
  std::vector<double> concentration = {};
  /// Categorical: the least number of levels.
  Index min_levels = 0;

  /// Exponential and Poisson: Gamma(shape, rate) on the rate. Gaussian, one column: inverse
  /// gamma(shape, scale) on the variance. Uniform: Pareto(shape, scale) on upper - lower.
  std::optional<double> shape = {};
  std::optional<double> rate = {};
  std::optional<double> scale = {};
  /// Uniform: the lower end, if only the upper is estimated. With a Pareto prior it defaults to 0.
  std::optional<double> known_lower = {};

  /// Gaussian: either may be known.
  std::vector<double> known_mean = {};
  std::vector<double> known_covariance = {};
  /// Gaussian prior on the mean. Its covariance is `mean_covariance` (which needs a known
  /// covariance), or the data's covariance divided by `mean_rows`.
  std::vector<double> mean = {};
  std::vector<double> mean_covariance = {};
  std::optional<double> mean_rows = {};
  /// Inverse Wishart(degrees, scatter) prior on the covariance.
  std::optional<double> degrees = {};
  std::vector<double> scatter = {};
};

/// Calls `visit(name, help, field)` for each option.
template <class Visit>
void for_each_option(EstimateOptions& options, const Visit& visit) {
  visit("distribution", "Distribution of the values", options.distribution);
  visit("level", "Probability inside each credible interval", options.level);
  visit("concentration", "Beta prior (for 1, for 0) or Dirichlet prior", options.concentration);
  visit("min-levels", "Least number of levels of a categorical column", options.min_levels);
  visit("shape", "Shape of a gamma, inverse gamma or Pareto prior", options.shape);
  visit("rate", "Rate of a gamma prior", options.rate);
  visit("scale", "Scale of an inverse gamma or Pareto prior", options.scale);
  visit("known-lower", "Lower end of a uniform distribution", options.known_lower);
  visit("known-mean", "Mean of a Gaussian whose covariance is estimated", options.known_mean);
  visit("known-covariance", "Variance or covariance of a Gaussian whose mean is estimated",
        options.known_covariance);
  visit("mean", "Centre of the Gaussian prior on the mean", options.mean);
  visit("mean-covariance", "Variance or covariance of the prior on the mean",
        options.mean_covariance);
  visit("mean-rows", "Weight, in rows, of the prior on the mean", options.mean_rows);
  visit("degrees", "Degrees of freedom of an inverse Wishart prior", options.degrees);
  visit("scatter", "Scale matrix of an inverse Wishart prior", options.scatter);
}

/// NaN stands for a number that does not exist, and `Estimates::notes` says why.
struct ParameterEstimate {
  /// "p", "rate", "lower", "upper", "mean", "variance" or "covariance".
  std::string name;
  /// The level or the columns that it belongs to, where there are several.
  std::vector<Index> indices = {};
  double maximum_likelihood = 0;
  /// The posterior's joint mode (MAP), its mean, and the marginal credible interval.
  double mode = 0;
  double mean = 0;
  double lower = 0;
  double upper = 0;
};

struct NamedValues {
  std::string name;
  std::vector<double> values;
};

struct Estimates {
  /// The weight of the rows that were used, and of those left out for a missing value.
  double weight = 0;
  double missing_weight = 0;
  std::vector<ParameterEstimate> parameters = {};
  /// The posterior's family, such as "beta", and its own parameters.
  std::string posterior = {};
  std::vector<NamedValues> posterior_parameters = {};
  /// Whether the posterior has a finite integral. If not, it has no mean, interval or draws.
  bool proper = true;
  /// At the maximum likelihood estimate.
  double log_likelihood = 0;
  std::vector<std::string> notes = {};
};

/// Sufficient statistics of the rows so far. A row with a missing value is left out.
class Estimator {
 public:
  explicit Estimator(EstimateOptions options = {});

  /// Row weights are frequencies. Throws `InputError` for a value that the distribution cannot
  /// have.
  void update(const MatrixView& x, const MatrixView& row_weights = {},
              const RuntimeOptions& runtime = {});
  void merge(const Estimator& other);

  [[nodiscard]] Estimates estimate() const;
  /// Draws from the posterior: `count` rows, with a column for each of `Estimates::parameters`.
  [[nodiscard]] std::vector<double> sample_posterior(Index count, Index seed = 0) const;
  /// New data from the distribution at the posterior's mode (its mean, if it has no mode): `count`
  /// rows as wide as the data. A multinomial row holds `trials` counts.
  [[nodiscard]] std::vector<double> sample(Index count, Index seed = 0, Index trials = 1) const;

 private:
  EstimateOptions options_;
  /// Of a model with one class.
  BayesState state_;
  double missing_weight_ = 0;
  /// The part of the log-likelihood that no parameter changes.
  double log_base_measure_ = 0;
};

/// The estimate from one matrix.
Estimates estimate(const MatrixView& x, const EstimateOptions& options = {},
                   const MatrixView& row_weights = {}, const RuntimeOptions& runtime = {});

}  // namespace ogive
