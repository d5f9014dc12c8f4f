// Bernoulli, categorical and multinomial data: the posterior is Dirichlet(prior + counts), and that
// of each probability is a beta distribution.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/models/bayes/estimators/draws.h"
#include "engine/models/bayes/estimators/posterior.h"
#include "engine/models/distributions.h"

namespace ogive::bayes {
namespace {

double sum_of(ConstSpan values) { return std::accumulate(values.begin(), values.end(), 0.0); }

class Dirichlet final : public Posterior {
 public:
  explicit Dirichlet(const Sample& sample)
      : distribution_(sample.options.distribution),
        counts_(sample.cell.begin(), sample.cell.end()) {
    const Vector& prior = sample.options.concentration;
    if (is_bernoulli()) counts_[1] = std::max(sample.weight - counts_[0], 0.0);
    // A prior may speak of levels that the data has not shown.
    if (distribution_ == Distribution::categorical)
      counts_.resize(std::max(counts_.size(), prior.size()));
    shapes_ = each_of(prior, "concentration", std::ssize(counts_), 1);
    add_to(shapes_, counts_);
  }

  void describe(double tail, Estimates& estimate) const override {
    estimate.posterior = is_bernoulli() ? "beta" : "dirichlet";
    estimate.posterior_parameters = {{"concentration", shapes_}};
    const double least = std::ranges::min(shapes_);
    estimate.proper = least > 0;
    const Vector modes = mode();
    const double count = sum_of(counts_);
    const double total = sum_of(shapes_);
    for (Index level = 0; level < std::ssize(counts_); ++level) {
      if (counts_[level] > 0)
        estimate.log_likelihood += counts_[level] * std::log(counts_[level] / count);
      if (is_bernoulli() && level > 0) break;
      ParameterEstimate& p = estimate.parameters.emplace_back(unknown_parameter("p"));
      if (!is_bernoulli()) p.indices = {level};
      p.maximum_likelihood = counts_[level] / count;
      p.mode = modes[level];
      if (!estimate.proper) continue;
      p.mean = shapes_[level] / total;
      if (tail == 0) continue;
      const double others = total - shapes_[level];
      const Quantiles interval =
          others > 0 ? beta_interval(shapes_[level], others, tail) : Quantiles{1, 1};
      p.lower = interval.lower;
      p.upper = interval.upper;
    }
    if (count == 0) estimate.notes.emplace_back("Every count is 0, so the likelihood is flat.");
    if (!estimate.proper) estimate.notes.emplace_back(kImproperNote);
    if (std::isnan(modes[0])) {
      estimate.notes.emplace_back("The posterior has no single mode.");
    } else if (least <= 1) {
      estimate.notes.emplace_back(least == 1 ? "The mode is on the boundary: a probability is 0."
                                             : "The mode is on the boundary, where a probability "
                                               "is 0 and the density is infinite.");
    }
  }

  void draw(Random& random, Vector& out) const override {
    Vector shares;
    for (const double shape : shapes_) shares.push_back(draw_log_gamma(random, shape));
    const double top = std::ranges::max(shares);
    for (double& share : shares) share = std::exp(share - top);
    const double total = sum_of(shares);
    if (is_bernoulli()) shares.pop_back();
    for (const double share : shares) out.push_back(share / total);
  }

  Vector draw_data(Random& random, ConstSpan parameters, Index count, Index trials) const override {
    // What is left of the probability at each level, summed from the end.
    Vector left(parameters.size());
    std::partial_sum(parameters.rbegin(), parameters.rend(), left.rbegin());
    Vector out;
    for (Index row = 0; row < count; ++row) {
      if (is_bernoulli()) {
        out.push_back(random.uniform() < parameters[0] ? 1 : 0);
      } else if (distribution_ == Distribution::categorical) {
        const auto after =
            std::ranges::lower_bound(left, random.uniform() * left[0], std::greater());
        out.push_back(static_cast<double>(after - left.begin() - 1));
      } else {
        for (Index level = 0, remaining = trials; level < std::ssize(left); ++level) {
          const Index drawn =
              remaining > 0 ? draw_binomial(random, remaining, parameters[level] / left[level]) : 0;
          remaining -= drawn;
          out.push_back(static_cast<double>(drawn));
        }
      }
    }
    return out;
  }

 private:
  [[nodiscard]] bool is_bernoulli() const { return distribution_ == Distribution::bernoulli; }

  // A level whose shape is below 1 goes to 0. NaN if that leaves no single point.
  [[nodiscard]] Vector mode() const {
    const bool one_left =
        std::ranges::count_if(shapes_, [](double shape) { return shape >= 1; }) == 1;
    Vector modes;
    for (const double shape : shapes_) modes.push_back(shape < 1 ? 0 : one_left ? 1 : shape - 1);
    const double total = sum_of(modes);
    for (double& value : modes) value = total > 0 ? value / total : kMissing;
    return modes;
  }

  Distribution distribution_;
  Vector counts_;
  Vector shapes_;
};

}  // namespace

PosteriorPointer dirichlet_posterior(const Sample& sample) {
  return std::make_unique<Dirichlet>(sample);
}

}  // namespace ogive::bayes
