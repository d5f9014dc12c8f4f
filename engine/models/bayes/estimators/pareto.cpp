// Uniform data, whose likelihood is (upper - lower)^-n where the range holds every value.
// With the lower end known and a Pareto(a, b) prior, the width is Pareto(a + n, max(b, widest));
// the flat prior has a = -1 and b = 0. With both ends unknown and a flat prior, each end's distance
// from the farthest value is Pareto(n - 2, range).
#include <fmt/core.h>

#include <cmath>

#include "engine/models/bayes/estimators/draws.h"
#include "engine/models/bayes/estimators/posterior.h"

namespace ogive::bayes {
namespace {

class Pareto final : public Posterior {
 public:
  explicit Pareto(const Sample& sample)
      : both_ends_(!sample.options.known_lower && !sample.options.shape),
        weight_(sample.weight),
        least_(both_ends_ ? sample.cell[1] : sample.options.known_lower.value_or(0)),
        greatest_(sample.cell[2]),
        shape_(weight_ + sample.options.shape.value_or(both_ends_ ? -2 : -1)),
        scale_(std::max(greatest_ - least_, sample.options.scale.value_or(0))) {
    if (sample.cell[1] >= least_) return;
    throw InputError(fmt::format("the value {} is below the lower end, {}; set known-lower",
                                 sample.cell[1], least_));
  }

  void describe(double tail, Estimates& estimate) const override {
    estimate.posterior = both_ends_ ? "bilateral pareto" : "pareto";
    estimate.posterior_parameters = {{"shape", {shape_}}, {"scale", {scale_}}};
    estimate.proper = shape_ > 0 && scale_ > 0;
    estimate.log_likelihood = -weight_ * std::log(greatest_ - least_);
    ParameterEstimate upper = unknown_parameter("upper");
    ParameterEstimate lower = unknown_parameter("lower");
    upper.maximum_likelihood = greatest_;
    upper.mode = scale_ > greatest_ - least_ ? least_ + scale_ : greatest_;
    lower.mode = lower.maximum_likelihood = least_;
    if (estimate.proper && shape_ > 1) {
      upper.mean = upper.mode + scale_ / (shape_ - 1);
      lower.mean = least_ - scale_ / (shape_ - 1);
    }
    if (estimate.proper && tail > 0) {
      upper.lower = upper.mode + excess(1 - tail);
      upper.upper = upper.mode + excess(tail);
      lower.lower = least_ - excess(tail);
      lower.upper = least_ - excess(1 - tail);
    }
    if (both_ends_) estimate.parameters.push_back(lower);
    estimate.parameters.push_back(upper);
    estimate.notes.emplace_back(
        scale_ > 0 ? "The mode is on the boundary: it is the narrowest range allowed."
                   : "The values have no range, so the likelihood has no limit.");
    if (std::isnan(upper.mean))
      estimate.notes.emplace_back(estimate.proper ? kNoMeanNote : kImproperNote);
  }

  void draw(Random& random, Vector& out) const override {
    if (!both_ends_) return out.push_back(least_ + scale_ + excess(1 - random.uniform()));
    // The range over the width is Beta(n - 2, 2), and the slack is split evenly between the ends.
    const double inside = draw_gamma(random, shape_);
    const double slack = scale_ * draw_gamma(random, 2) / inside;
    const double below = random.uniform();
    out.push_back(least_ - below * slack);
    out.push_back(greatest_ + (1 - below) * slack);
  }

  Vector draw_data(Random& random, ConstSpan parameters, Index count,
                   Index /*trials*/) const override {
    Vector out(count);
    for (double& value : out) value = std::lerp(least_, parameters.back(), random.uniform());
    return out;
  }

 private:
  // How far past its mode an end lies with this probability.
  [[nodiscard]] double excess(double probability) const {
    return scale_ * std::expm1(-std::log(probability) / shape_);
  }

  bool both_ends_;
  double weight_;
  double least_;
  double greatest_;
  double shape_;
  double scale_;
};

}  // namespace

PosteriorPointer pareto_posterior(const Sample& sample) { return std::make_unique<Pareto>(sample); }

}  // namespace ogive::bayes
