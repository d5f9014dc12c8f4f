#include <fmt/core.h>
#include <ogive/option_table.h>

#include <algorithm>
#include <cmath>

#include "engine/models/bayes/estimators/posterior.h"
#include "engine/models/bayes/training.h"
#include "engine/models/distributions.h"
#include "engine/runtime/peers.h"

namespace ogive {
namespace {

using bayes::Batch;

// 2 GiB of draws.
constexpr Index kMostDraws = Index{1} << 28;

// The logarithm of the factorials in a batch's Poisson or multinomial likelihood.
double log_base_measure(const Batch& batch, Distribution distribution) {
  double sum = 0;
  Vector trials(batch.rows.count);
  kernels::for_each_entry(
      batch.features, batch.rows, [&](Index position, Index column, double count) {
        if (batch.weight(position) == 0) return;
        if (count != std::floor(count)) {
          throw BadValue(batch.origin + batch.rows[position], column,
                         fmt::format("{} is not a whole number, as a count must be", count));
        }
        sum -= batch.weight(position) * log_factorial(count);
        trials[position] += count;
      });
  for (Index row = 0; row < batch.rows.count && distribution == Distribution::multinomial; ++row) {
    sum += batch.weight(row) * log_factorial(trials[row]);
  }
  return sum;
}

bayes::PosteriorPointer posterior_of(const EstimateOptions& options, const BayesState& state) {
  if (state.statistics.empty() || state.statistics[0] == 0) {
    throw InputError("there is no row with a positive weight and no missing value");
  }
  if (!std::ranges::all_of(state.statistics, [](double sum) { return std::isfinite(sum); })) {
    throw InputError("the sums of the values or of their squares overflow; rescale the columns");
  }
  const bayes::Product product(state);
  const bayes::Sample sample{options, *product.factors().back(),
                             ConstSpan(state.statistics).subspan(1), state.statistics[0]};
  switch (options.distribution) {
    case Distribution::gaussian:
      return gaussian_posterior(sample);
    case Distribution::exponential:
    case Distribution::poisson:
      return gamma_posterior(sample);
    case Distribution::uniform:
      return pareto_posterior(sample);
    default:
      return dirichlet_posterior(sample);
  }
}

// The posterior's numbers, without the work of intervals.
Estimates outline_for_draws(const bayes::Posterior& posterior, Index count) {
  Estimates outline;
  posterior.describe(0, outline);
  const Index most = kMostDraws / std::ssize(outline.parameters);
  if (count < 0 || count > most)
    throw OptionError(fmt::format("the number of draws must be from 0 to {}", most));
  return outline;
}

}  // namespace

Estimator::Estimator(EstimateOptions options) : options_(std::move(options)) {
  bayes::check_options(options_);
  state_.options.classes = {0};
  if (options_.distribution == Distribution::gaussian) {
    state_.options.family = BayesFamily::gaussian;
  } else {
    state_.options.distributions = {options_.distribution};
    state_.options.min_levels = {options_.min_levels};
  }
}

void Estimator::update(const MatrixView& x, const MatrixView& row_weights,
                       const RuntimeOptions& runtime) {
  const Distribution distribution = options_.distribution;
  const bool several =
      distribution == Distribution::gaussian || distribution == Distribution::multinomial;
  if (x.columns < 1 || (x.columns > 1 && !several)) {
    throw InputError(fmt::format("the {} distribution takes one column{}, not {}",
                                 name_of(distribution), several ? " or more" : "", x.columns));
  }
  const Executor executor(runtime);
  BayesState next = state_;
  const bool counts =
      distribution == Distribution::poisson || distribution == Distribution::multinomial;
  const Vector sums = Peers(executor).together([&] {
    const Dataset data({.features = x, .weights = row_weights}, executor);
    bayes::add_rows(next, data, bayes::Rows::complete);
    return data.reduce({2, 1 + data.shape().entries_per_row(), [&](const Shard& shard, Span part) {
                          for_each_batch(shard, next.options.classes, bayes::Rows::complete,
                                         [&](const Batch& batch) {
                                           part[0] += batch.missing_weight;
                                           if (counts)
                                             part[1] += log_base_measure(batch, distribution);
                                         });
                        }});
  });
  state_ = std::move(next);
  missing_weight_ += sums[0];
  log_base_measure_ += sums[1];
}

void Estimator::merge(const Estimator& other) {
  if (other.options_.distribution != options_.distribution) {
    throw InputError("estimators can be merged only if their distributions agree");
  }
  if (state_.statistics.empty()) {
    state_ = other.state_;
  } else if (!other.state_.statistics.empty()) {
    bayes::add_state(state_, other.state_);
  }
  missing_weight_ += other.missing_weight_;
  log_base_measure_ += other.log_base_measure_;
}

Estimates Estimator::estimate() const {
  Estimates result;
  posterior_of(options_, state_)->describe((1 - options_.level) / 2, result);
  result.weight = state_.statistics[0];
  result.missing_weight = missing_weight_;
  result.log_likelihood += log_base_measure_;
  return result;
}

Vector Estimator::sample_posterior(Index count, Index seed) const {
  const bayes::PosteriorPointer posterior = posterior_of(options_, state_);
  if (!outline_for_draws(*posterior, count).proper) {
    throw InputError(
        "the posterior is improper, so nothing can be drawn from it; add rows or a prior");
  }
  Random random(seed);
  Vector draws;
  for (Index row = 0; row < count; ++row) posterior->draw(random, draws);
  return draws;
}

Vector Estimator::sample(Index count, Index seed, Index trials) const {
  if (trials < 0) throw OptionError("trials must not be negative");
  const bayes::PosteriorPointer posterior = posterior_of(options_, state_);
  Vector parameters;
  for (const ParameterEstimate& parameter : outline_for_draws(*posterior, count).parameters) {
    parameters.push_back(std::isnan(parameter.mode) ? parameter.mean : parameter.mode);
    if (std::isnan(parameters.back())) {
      throw InputError("the posterior has no mode or mean to draw from; add rows or a prior");
    }
  }
  Random random(seed);
  return posterior->draw_data(random, parameters, count, trials);
}

Estimates estimate(const MatrixView& x, const EstimateOptions& options,
                   const MatrixView& row_weights, const RuntimeOptions& runtime) {
  Estimator estimator(options);
  estimator.update(x, row_weights, runtime);
  return estimator.estimate();
}

}  // namespace ogive
