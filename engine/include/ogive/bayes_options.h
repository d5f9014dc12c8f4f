// What a Bayes classifier assumes. docs/bayes.md has the mathematics.
#pragma once

#include <ogive/matrix_view.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace ogive {

enum class BayesFamily : std::uint8_t {
  naive,     ///< Given the class, columns are independent, and each has its own distribution.
  gaussian,  ///< Given the class, a row is a Gaussian vector.
  joint,     ///< A table of every combination of values that training saw.
};

enum class Distribution : std::uint8_t {
  /// Bernoulli for a column of 0 and 1, and Gaussian for any other; but multinomial for all the
  /// columns of a sparse matrix that is mostly zeros, has no negative value and is not all 0 and 1.
  automatic,
  bernoulli,
  categorical,  ///< Level codes 0, 1, 2, ...
  multinomial,  ///< Counts. All such columns together are one multinomial.
  gaussian,
  exponential,
  poisson,
  uniform,
};

enum class Covariance : std::uint8_t { full, diagonal };

/// What `BayesOptions::shrinkage` pulls a covariance matrix towards.
enum class ShrinkTarget : std::uint8_t {
  diagonal,   ///< Its own diagonal, so that units do not matter.
  spherical,  ///< Its mean variance times the identity: scikit-learn's `shrinkage`.
  identity,   ///< scikit-learn's `reg_param`.
};

constexpr auto names_of(BayesFamily /*unused*/) {
  return std::to_array<std::string_view>({"naive-bayes", "gaussian-bayes", "bayes"});
}
constexpr auto names_of(Distribution /*unused*/) {
  return std::to_array<std::string_view>({"auto", "bernoulli", "categorical", "multinomial",
                                          "gaussian", "exponential", "poisson", "uniform"});
}
constexpr auto names_of(Covariance /*unused*/) {
  return std::to_array<std::string_view>({"full", "diagonal"});
}
constexpr auto names_of(ShrinkTarget /*unused*/) {
  return std::to_array<std::string_view>({"diagonal", "spherical", "identity"});
}

/// A vector "by column" is empty, or has one entry for all columns, or one for each.
struct BayesOptions {
  BayesFamily family = BayesFamily::naive;
  /// Every label, in rising order, for data that may not hold them all yet.
  std::vector<double> classes = {};
  /// One for each sorted class, in any scale. By default, each class's share of the weight.
  std::vector<double> class_priors = {};

  /// By column. In a Gaussian model, `automatic` means Gaussian, and a column with another
  /// distribution is independent of the rest.
  std::vector<Distribution> distributions = {};
  /// By column, the pseudo-count that is added to each outcome in each class
  /// (scikit-learn's `alpha`). The default is 1, and 0 is maximum likelihood.
  std::vector<double> smoothing = {};
  /// By column, the least number of levels of a categorical column (`min_categories`).
  std::vector<Index> min_levels = {};
  /// A Bernoulli column is 1 where it is above this. With no `distributions`, all are Bernoulli.
  std::optional<double> binarize = {};

  /// Gaussian: full and per class is quadratic discriminant analysis; full and shared is linear.
  Covariance covariance = Covariance::full;
  /// One covariance for all classes. It also applies to a naive model's Gaussian columns, as do
  /// the options below.
  bool shared = false;
  /// Weighs a shared covariance by the class priors, as scikit-learn's `lsqr` and `eigen` do.
  bool pool_by_priors = false;
  /// Diagonal: this share of each column's own variance, over all classes, is added to it.
  double variance_floor = 1e-9;
  /// An inverse Wishart prior, worth this many rows, at the pooled variances. A discriminative
  /// fit also adds this many rows' worth of the joint likelihood.
  double prior_rows = 0;
  /// Each covariance becomes (1 - shrinkage) covariance + shrinkage target.
  double shrinkage = 0;
  ShrinkTarget shrink_target = ShrinkTarget::diagonal;
  /// Full: chooses each class's shrinkage by Ledoit and Wolf's rule, in a second pass.
  bool auto_shrinkage = false;

  /// Goes on from the closed form to the maximum of the conditional likelihood.
  bool discriminative = false;
  /// Makes NaN an error in training, and not a missing value. The model file does not keep this.
  bool refuse_missing = false;

  bool operator==(const BayesOptions&) const = default;
};

/// Calls `visit(name, help, field)` for each option that is a number, a flag or an enumeration.
template <class Visit>
void for_each_option(BayesOptions& options, const Visit& visit) {
  visit("binarize", "Read a Bernoulli column as 1 where it is above this", options.binarize);
  visit("covariance", "Form of gaussian-bayes's covariance", options.covariance);
  visit("shared", "Give all classes one covariance, which makes the boundary linear",
        options.shared);
  visit("pool-by-priors", "Weigh a shared covariance by the class priors, not the rows",
        options.pool_by_priors);
  visit("variance-floor", "Share of a column's variance that is added to a diagonal covariance",
        options.variance_floor);
  visit("prior-rows", "Weight, in rows, of a prior on the covariance at the pooled variances",
        options.prior_rows);
  visit("shrinkage", "Move each covariance this share of the way to the target", options.shrinkage);
  visit("shrink-target", "What shrinkage moves a covariance towards", options.shrink_target);
  visit("auto-shrinkage", "Choose the shrinkage by Ledoit and Wolf's rule", options.auto_shrinkage);
  visit("discriminative", "Maximise the conditional likelihood, starting from the closed form",
        options.discriminative);
}

}  // namespace ogive
