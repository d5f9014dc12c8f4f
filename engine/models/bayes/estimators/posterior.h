// A conjugate posterior, made from the statistics of a model with one class.
#pragma once

#include <ogive/estimate.h>

#include "engine/models/bayes/factor.h"
#include "engine/runtime/random.h"

namespace ogive::bayes {

class Posterior {
 public:
  virtual ~Posterior() = default;

  /// Fills in all but the weights. Intervals leave out `tail` on each side, or are NaN if that is
  /// 0.
  virtual void describe(double tail, Estimates& estimate) const = 0;
  /// Appends one value of each parameter. The posterior must be proper.
  virtual void draw(Random& random, Vector& out) const = 0;
  /// `count` rows of data from the distribution with these parameters.
  virtual Vector draw_data(Random& random, ConstSpan parameters, Index count,
                           Index trials) const = 0;
};

/// The one class's statistics.
struct Sample {
  const EstimateOptions& options;
  const Factor& factor;
  ConstSpan cell;
  double weight;
};

using PosteriorPointer = std::unique_ptr<Posterior>;
PosteriorPointer dirichlet_posterior(const Sample& sample);
PosteriorPointer gamma_posterior(const Sample& sample);
PosteriorPointer pareto_posterior(const Sample& sample);
PosteriorPointer gaussian_posterior(const Sample& sample);

/// Throws `OptionError` for a value out of range, or a prior that does not suit the distribution.
void check_options(const EstimateOptions& options);

/// An option with one entry for all, or one each; empty means `otherwise`. Throws `OptionError`.
Vector each_of(const Vector& values, std::string_view option, Index count, double otherwise);

inline constexpr const char* kImproperNote =
    "The posterior is improper, so it has no mean and no interval; add rows or a prior.";
inline constexpr const char* kNoMeanNote =
    "The posterior's tail is too heavy for it to have a mean; add rows or a prior.";

/// A parameter of which nothing is known yet.
inline ParameterEstimate unknown_parameter(std::string name) {
  return {std::move(name), {}, kMissing, kMissing, kMissing, kMissing, kMissing};
}

}  // namespace ogive::bayes
