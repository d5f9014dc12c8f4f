#include "engine/models/bayes/estimators/gaussian_sample.h"

#include <fmt/core.h>

#include "engine/models/bayes/estimators/draws.h"
#include "engine/models/distributions.h"

namespace ogive::bayes {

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

}  // namespace ogive::bayes
