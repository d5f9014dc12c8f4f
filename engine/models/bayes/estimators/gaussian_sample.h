// What the Gaussian posteriors share.
#pragma once

#include "engine/models/bayes/covariances.h"
#include "engine/models/bayes/estimators/posterior.h"

namespace ogive::bayes {

struct GaussianSample {
  explicit GaussianSample(const Sample& sample);

  [[nodiscard]] Column vector_option(const Vector& values, std::string_view option) const;
  /// Throws `OptionError` unless it is symmetric and positive definite.
  [[nodiscard]] Matrix matrix_option(const Vector& values, std::string_view option) const;
  /// The sum of (x - centre) (x - centre)'.
  [[nodiscard]] Matrix scatter_about(const Column& centre) const;
  /// Infinite if the covariance is singular.
  [[nodiscard]] double log_likelihood(const Column& centre, const Matrix& covariance) const;
  /// Adds a parameter for each column's mean, whose posterior is Student's t.
  void describe_means(const Column& centre, const Column& scales, double degrees, double tail,
                      Estimates& estimate) const;

  Index width;
  double weight;
  Column mean;
  Matrix scatter;
};

/// Appends `count` draws of centre + factor z, where z is a standard Gaussian vector.
void draw_rows(Random& random, const Column& centre, const Matrix& factor, Index count,
               Vector& out);

PosteriorPointer inverse_wishart_posterior(const Sample& sample);

}  // namespace ogive::bayes
