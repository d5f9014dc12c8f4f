// Covariances that hold where the model's account of the noise does not (White, 1980; Liang and
// Zeger, 1986):
//
//   H^-1 (correction * sum_g s_g s_g' + prior) H^-1
//
// H is the Hessian, and s_g the gradient of one observation or one cluster.
#pragma once

#include "engine/models/inference/covariance_root.h"

namespace ogive::inference {

/// The sum of (F' s)(F' s)', row-major, where F is the root of H^-1. Only its upper triangle is
/// set.
struct Meat {
  Vector products;
  Index clusters = 0;
};

/// F belongs to the outputs from `first_output` on.
struct Bread {
  const Problem& problem;
  ConstSpan parameters;
  const CovarianceRoot& root;
  Index first_output = 0;
};

/// A row of weight w is w observations. `ill_conditioned` chooses a slower sum that keeps more
/// digits.
Meat row_meat(const Bread& bread, bool ill_conditioned);
/// Throws `InputError` for a cluster that is not a finite number.
Meat cluster_meat(const Bread& bread);

/// `prior_scale` multiplies the prior's curvature.
CovarianceRoot sandwich(const Bread& bread, Meat meat, double correction, double prior_scale);

/// Adds the products of `count` vectors, whose entries are stored as a block's scores are.
void add_products(const double* vectors, Index rank, Index count, Span products);

}  // namespace ogive::inference
