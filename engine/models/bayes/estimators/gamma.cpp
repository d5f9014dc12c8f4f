// Exponential and Poisson data both have the likelihood rate^events exp(-rate exposure), and so the
// posterior Gamma(shape + events, rate + exposure). The flat prior is Gamma(1, 0).
#include <cmath>

#include "engine/models/bayes/estimators/draws.h"
#include "engine/models/bayes/estimators/posterior.h"
#include "engine/models/distributions.h"

namespace ogive::bayes {
namespace {

class Gamma final : public Posterior {
 public:
  explicit Gamma(const Sample& sample)
      : poisson_(sample.options.distribution == Distribution::poisson),
        events_(poisson_ ? sample.cell[0] : sample.weight),
        exposure_(poisson_ ? sample.weight : sample.cell[0]),
        shape_(sample.options.shape.value_or(1) + events_),
        rate_(sample.options.rate.value_or(0) + exposure_) {}

  void describe(double tail, Estimates& estimate) const override {
    estimate.posterior = "gamma";
    estimate.posterior_parameters = {{"shape", {shape_}}, {"rate", {rate_}}};
    estimate.proper = shape_ > 0 && rate_ > 0;
    estimate.log_likelihood = events_ > 0 ? events_ * (std::log(events_ / exposure_) - 1) : 0;
    ParameterEstimate& rate = estimate.parameters.emplace_back(unknown_parameter("rate"));
    if (exposure_ > 0) {
      rate.maximum_likelihood = events_ / exposure_;
    } else {
      estimate.notes.emplace_back(
          "Every value is 0, so the likelihood grows without limit with the rate.");
    }
    if (rate_ > 0) rate.mode = std::max(shape_ - 1, 0.0) / rate_;
    if (rate.mode == 0) estimate.notes.emplace_back("The mode is on the boundary: the rate is 0.");
    if (!estimate.proper) {
      estimate.notes.emplace_back(kImproperNote);
      return;
    }
    rate.mean = shape_ / rate_;
    if (tail == 0) return;
    const Quantiles interval = gamma_interval(shape_, tail);
    rate.lower = interval.lower / rate_;
    rate.upper = interval.upper / rate_;
  }

  void draw(Random& random, Vector& out) const override {
    out.push_back(draw_gamma(random, shape_) / rate_);
  }

  Vector draw_data(Random& random, ConstSpan parameters, Index count,
                   Index /*trials*/) const override {
    if (!poisson_ && parameters[0] == 0)
      throw InputError("there is nothing to draw at a rate of 0");
    Vector out(count);
    for (double& value : out) {
      value =
          poisson_ ? draw_poisson(random, parameters[0]) : draw_gamma(random, 1) / parameters[0];
    }
    return out;
  }

 private:
  bool poisson_;
  double events_;
  double exposure_;
  double shape_;
  double rate_;
};

}  // namespace

PosteriorPointer gamma_posterior(const Sample& sample) { return std::make_unique<Gamma>(sample); }

}  // namespace ogive::bayes
