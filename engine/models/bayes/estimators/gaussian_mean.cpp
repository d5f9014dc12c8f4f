// A Gaussian's mean, where its covariance S is known. Under a prior N(m, P^-1), the posterior is
// Gaussian with the covariance C = (P + n S^-1)^-1 and the mean xbar + C P (m - xbar).
#include "engine/models/bayes/estimators/gaussian_sample.h"

namespace ogive::bayes {
namespace {

Matrix inverse_of(const Matrix& covariance) {
  const Root root(covariance);
  return Matrix(root.whitening.transpose()) * root.whitening;
}

class GaussianMean final : public Posterior {
 public:
  explicit GaussianMean(const Sample& sample)
      : data_(sample),
        known_(data_.matrix_option(sample.options.known_covariance, "known-covariance")) {
    const EstimateOptions& options = sample.options;
    const Matrix precision = inverse_of(known_);
    const Matrix prior =
        options.mean_covariance.empty()
            ? options.mean_rows.value_or(0) * precision
            : inverse_of(data_.matrix_option(options.mean_covariance, "mean-covariance"));
    covariance_ = inverse_of(prior + data_.weight * precision);
    factor_ = Root(covariance_).lower;
    const Column gap = data_.vector_option(options.mean, "mean") - data_.mean;
    mean_ = data_.mean + covariance_ * Column(prior * gap);
  }

  void describe(double tail, Estimates& estimate) const override {
    estimate.posterior = "gaussian";
    estimate.posterior_parameters = {
        {"mean", as_vector(mean_)},
        {data_.width == 1 ? "variance" : "covariance", as_vector(covariance_)}};
    estimate.log_likelihood = data_.log_likelihood(data_.mean, known_);
    data_.describe_means(mean_, covariance_.diagonal().cwiseSqrt(), HUGE_VAL, tail, estimate);
  }

  void draw(Random& random, Vector& out) const override {
    draw_rows(random, mean_, factor_, 1, out);
  }

  Vector draw_data(Random& random, ConstSpan /*parameters*/, Index count,
                   Index /*trials*/) const override {
    Vector out;
    draw_rows(random, mean_, Root(known_).lower, count, out);
    return out;
  }

 private:
  GaussianSample data_;
  Matrix known_;
  Matrix covariance_;
  Matrix factor_;
  Column mean_;
};

}  // namespace

PosteriorPointer gaussian_posterior(const Sample& sample) {
  if (sample.options.known_covariance.empty()) return inverse_wishart_posterior(sample);
  return std::make_unique<GaussianMean>(sample);
}

}  // namespace ogive::bayes
