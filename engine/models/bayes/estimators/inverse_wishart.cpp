// A Gaussian's covariance, alone or with its mean. The prior is covariance ~ IW(degrees, scatter)
// and mean ~ N(m, covariance / rows), and so is the posterior. Flat priors have degrees = -(d + 1),
// scatter = 0 and rows = 0; integrating a flat mean out then costs one degree. In one dimension,
// IW(degrees, scatter) is the inverse gamma(degrees / 2, scatter / 2).
#include <algorithm>

#include "engine/models/bayes/estimators/draws.h"
#include "engine/models/bayes/estimators/gaussian_sample.h"
#include "engine/models/distributions.h"

namespace ogive::bayes {
namespace {

// A covariance's marginal has no closed form, but it is (s12 + t sqrt(s11 s22 - s12^2)) / c, with t
// and c that are the same for every pair. So intervals come from one seeded set of draws.
class PairIntervals {
 public:
  PairIntervals(double marginal_degrees, Index pairs) {
    Random random(0);
    const Index count = std::clamp<Index>(20'000'000 / pairs, 2'000, 400'000);
    for (Index draw = 0; draw < count; ++draw) {
      const double noise = draw_gaussian(random);
      t_.push_back(noise / std::sqrt(2 * draw_gamma(random, (marginal_degrees + 1) / 2)));
      c_.push_back(2 * draw_gamma(random, marginal_degrees / 2));
    }
  }

  [[nodiscard]] Quantiles of(const Matrix& scatter, Index i, Index j, double tail) const {
    const double scale = std::sqrt(scatter(i, i)) * std::sqrt(scatter(j, j));
    const double rest = scale * std::sqrt(1 - std::pow(scatter(i, j) / scale, 2));
    Vector values(t_.size());
    for (std::size_t at = 0; at < t_.size(); ++at)
      values[at] = (scatter(i, j) + t_[at] * rest) / c_[at];
    const auto outside = static_cast<Index>(tail * static_cast<double>(values.size()));
    std::ranges::nth_element(values, values.begin() + outside);
    const double lower = values[outside];
    std::ranges::nth_element(values, values.end() - 1 - outside);
    return {lower, *(values.end() - 1 - outside)};
  }

 private:
  Vector t_;
  Vector c_;
};

class InverseWishart final : public Posterior {
 public:
  explicit InverseWishart(const Sample& sample)
      : data_(sample),
        d_(static_cast<double>(data_.width)),
        with_mean_(sample.options.known_mean.empty()) {
    const EstimateOptions& options = sample.options;
    if (options.shape && data_.width > 1) {
      throw OptionError("shape and scale are for one column; use degrees and scatter for several");
    }
    const double prior_rows = options.mean_rows.value_or(0);
    rows_ = prior_rows + data_.weight;
    degrees_ = (options.shape ? 2 * *options.shape : options.degrees.value_or(-d_ - 1)) +
               data_.weight - (with_mean_ && prior_rows == 0 ? 1 : 0);
    if (with_mean_) {
      const Column gap = data_.vector_option(options.mean, "mean") - data_.mean;
      mean_ = data_.mean + prior_rows / rows_ * gap;
      scatter_ = data_.scatter + prior_rows * data_.weight / rows_ * gap * gap.transpose();
    } else {
      mean_ = data_.vector_option(options.known_mean, "known-mean");
      scatter_ = data_.scatter_about(mean_);
    }
    if (!options.scatter.empty()) scatter_ += data_.matrix_option(options.scatter, "scatter");
    scatter_.array() += 2 * options.scale.value_or(0);
    const Root root(scatter_);
    singular_ = root.rank() < data_.width;
    factor_ = root.lower;
  }

  void describe(double tail, Estimates& estimate) const override {
    name_posterior(estimate);
    const double marginal = degrees_ - d_ + 1;
    estimate.proper = marginal > 0 && !singular_;
    const Column& centre = with_mean_ ? data_.mean : mean_;
    const Matrix likeliest = data_.scatter_about(centre) / data_.weight;
    estimate.log_likelihood = data_.log_likelihood(centre, likeliest);
    if (with_mean_) {
      data_.describe_means(mean_, (scatter_.diagonal() / (rows_ * marginal)).cwiseSqrt(), marginal,
                           tail, estimate);
    }
    const bool intervals = estimate.proper && tail > 0;
    const Quantiles gamma =
        intervals ? gamma_interval(marginal / 2, tail) : Quantiles{kMissing, kMissing};
    std::optional<PairIntervals> pairs;
    if (intervals && data_.width > 1) pairs.emplace(marginal, data_.width * (data_.width - 1) / 2);
    for (Index i = 0; i < data_.width; ++i) {
      for (Index j = i; j < data_.width; ++j) {
        const double scatter = scatter_(i, j);
        const Quantiles interval =
            i < j && pairs ? pairs->of(scatter_, i, j, tail)
                           : Quantiles{scatter / 2 / gamma.upper, scatter / 2 / gamma.lower};
        estimate.parameters.push_back(
            {.name = i == j ? "variance" : "covariance",
             .indices = i < j ? std::vector{i, j} : std::vector(data_.width == 1 ? 0 : 1, i),
             .maximum_likelihood = likeliest(i, j),
             .mode = scatter / mode_divisor(),
             .mean = estimate.proper && marginal > 2 ? scatter / (marginal - 2) : kMissing,
             .lower = interval.lower,
             .upper = interval.upper});
      }
    }
    if (std::isinf(estimate.log_likelihood)) {
      estimate.notes.emplace_back(
          "The values' covariance is singular, so the likelihood has no limit.");
    }
    if (singular_) estimate.notes.emplace_back("The mode is on the boundary: it is singular.");
    if (!estimate.proper || marginal <= 2)
      estimate.notes.emplace_back(estimate.proper ? kNoMeanNote : kImproperNote);
  }

  // Bartlett: with A A' a standard Wishart draw, the covariance is F F' for F = factor A'^-1.
  void draw(Random& random, Vector& out) const override {
    Matrix bartlett = Matrix::Zero(data_.width, data_.width);
    for (Index i = 0; i < data_.width; ++i) {
      for (Index j = 0; j < i; ++j) bartlett(i, j) = draw_gaussian(random);
      bartlett(i, i) = std::sqrt(2 * draw_gamma(random, (degrees_ - static_cast<double>(i)) / 2));
    }
    Matrix transposed = factor_.transpose();
    bartlett.triangularView<Eigen::Lower>().solveInPlace(transposed);
    const Matrix factor = transposed.transpose();
    if (with_mean_) draw_rows(random, mean_, factor / std::sqrt(rows_), 1, out);
    for (Index i = 0; i < data_.width; ++i) {
      for (Index j = i; j < data_.width; ++j) out.push_back(factor.row(i).dot(factor.row(j)));
    }
  }

  Vector draw_data(Random& random, ConstSpan /*parameters*/, Index count,
                   Index /*trials*/) const override {
    Vector out;
    draw_rows(random, mean_, factor_ / std::sqrt(mode_divisor()), count, out);
    return out;
  }

 private:
  [[nodiscard]] double mode_divisor() const { return degrees_ + d_ + (with_mean_ ? 2 : 1); }

  void name_posterior(Estimates& estimate) const {
    estimate.posterior = with_mean_ ? "normal-inverse-" : "inverse-";
    estimate.posterior += data_.width == 1 ? "gamma" : "wishart";
    std::vector<NamedValues>& named = estimate.posterior_parameters;
    if (with_mean_) named = {{"mean", as_vector(mean_)}, {"mean_rows", {rows_}}};
    if (data_.width == 1) {
      named.insert(named.end(), {{"shape", {degrees_ / 2}}, {"scale", {scatter_(0, 0) / 2}}});
    } else {
      named.insert(named.end(), {{"degrees", {degrees_}}, {"scatter", as_vector(scatter_)}});
    }
  }

  GaussianSample data_;
  double d_;
  bool with_mean_;
  double rows_ = 0;
  double degrees_ = 0;
  Column mean_;
  Matrix scatter_;
  Matrix factor_;
  bool singular_ = false;
};

}  // namespace

PosteriorPointer inverse_wishart_posterior(const Sample& sample) {
  return std::make_unique<InverseWishart>(sample);
}

}  // namespace ogive::bayes
