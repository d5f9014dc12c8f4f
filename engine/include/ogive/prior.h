// Priors on a model's weights. Each adds a penalty to the negative log-likelihood.
#pragma once

#include <variant>

namespace ogive {

/// Maximum likelihood, or plain least squares.
struct NoPrior {};

/// |w|^2 / (2 kappa^2). `kappa^2` is scikit-learn's and LIBLINEAR's `C`, and ridge's `1 / alpha`.
struct GaussianPrior {
  double kappa = 1;
};

/// |w|_1 / c: the lasso.
struct LaplacePrior {
  double c = 1;
};

/// (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2) / c.
struct ElasticNetPrior {
  double c = 1;
  double l1_ratio = 0.5;
};

/// -log det(Fisher information) / 2: Jeffreys's prior, which keeps the weights of a logistic
/// regression finite where the classes are separated.
struct FirthPrior {};

using Prior = std::variant<NoPrior, GaussianPrior, LaplacePrior, ElasticNetPrior, FirthPrior>;

/// The same family of prior with strength `C = c`.
Prior with_c(const Prior& prior, double c);

}  // namespace ogive
