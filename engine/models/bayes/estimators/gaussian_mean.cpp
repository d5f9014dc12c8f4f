// A Gaussian's mean, where its covariance S is known. Under a prior N(m, P^-1), the posterior is
// Gaussian with the covariance C = (P + n S^-1)^-1 and the mean xbar + C P (m - xbar).
#include <fmt/core.h>

#include "engine/models/bayes/estimators/gaussian_sample.h"
#include "engine/models/bayes/estimators/standard.h"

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

GaussianSample::GaussianSample(const Sample& sample)
    : width(sample.factor.columns().size()), weight(sample.weight) {
  const ClassMoments moments(static_cast<const PairMoments&>(sample.factor),
                             {sample.cell, {&weight, 1}});
  mean = as_column(moments.spread.means.data(), width);
  scatter = weight * moments.covariances[0];
}

Column GaussianSample::vector_option(const Vector& values, std::string_view option) const {
  return as_column(each_of(values, option, width, 0).data(), width);
}

Matrix GaussianSample::matrix_option(const Vector& values, std::string_view option) const {
  Matrix matrix = std::ssize(values) == width * width
                      ? Matrix(Eigen::Map<const Matrix>(values.data(), width, width))
                      : Matrix(vector_option(values, option).asDiagonal());
  if (!matrix.isApprox(matrix.transpose()) || Root(matrix).rank() < width) {
    throw OptionError(fmt::format("{} must be {}", option,
                                  width == 1 ? "positive" : "symmetric and positive definite"));
  }
  return matrix;
}

Matrix GaussianSample::scatter_about(const Column& centre) const {
  const Column gap = mean - centre;
  return scatter + weight * gap * gap.transpose();
}

double GaussianSample::log_likelihood(const Column& centre, const Matrix& covariance) const {
  const Root root(covariance);
  if (root.rank() < width) return HUGE_VAL;
  const double squares =
      Matrix(root.whitening * scatter_about(centre)).cwiseProduct(root.whitening).sum();
  return weight * (root.whitening.diagonal().array().log() - kLogTwoPi / 2).sum() - squares / 2;
}

void GaussianSample::describe_means(const Column& centre, const Column& scales, double degrees,
                                    double tail, Estimates& estimate) const {
  const double reach = estimate.proper && tail > 0 ? student_quantile(degrees, tail) : kMissing;
  for (Index slot = 0; slot < width; ++slot) {
    estimate.parameters.push_back({.name = "mean",
                                   .indices = std::vector(width == 1 ? 0 : 1, slot),
                                   .maximum_likelihood = mean[slot],
                                   .mode = centre[slot],
                                   .mean = estimate.proper && degrees > 1 ? centre[slot] : kMissing,
                                   .lower = centre[slot] - reach * scales[slot],
                                   .upper = centre[slot] + reach * scales[slot]});
  }
}

void draw_rows(Random& random, const Column& centre, const Matrix& factor, Index count,
               Vector& out) {
  Column noise(centre.size());
  for (Index row = 0; row < count; ++row) {
    for (double& value : noise) value = draw_gaussian(random);
    const Column drawn = centre + factor * noise;
    out.insert(out.end(), drawn.begin(), drawn.end());
  }
}

PosteriorPointer gaussian_posterior(const Sample& sample) {
  if (sample.options.known_covariance.empty()) return inverse_wishart_posterior(sample);
  return std::make_unique<GaussianMean>(sample);
}

}  // namespace ogive::bayes
