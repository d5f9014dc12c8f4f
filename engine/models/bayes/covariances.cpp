#include "engine/models/bayes/covariances.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace ogive::bayes {
namespace {

double sum_of(const Vector& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

void apply_prior(Matrix& covariance, const Spread& spread, double share) {
  covariance *= 1 - share;
  covariance.diagonal() += share * as_column(spread.pooled_variances.data(), spread.width);
}

// Columns that say nothing more than earlier ones in any class. With few rows, every column seems
// so, and only constant ones count.
std::vector<bool> redundant_columns(const ClassMoments& moments, const std::vector<Root>& roots) {
  const Root total(moments.total());
  const bool enough_rows =
      sum_of(moments.class_weights) > 2 * static_cast<double>(total.rank() + 1);
  std::vector<bool> redundant(moments.spread.width);
  for (Index slot = 0; slot < moments.spread.width; ++slot) {
    const bool everywhere =
        std::ranges::all_of(roots, [&](const Root& root) { return root.skipped[slot]; });
    redundant[slot] = moments.spread.total_variances[slot] == 0 ||
                      (enough_rows && everywhere && total.skipped[slot]);
  }
  return redundant;
}

}  // namespace

Matrix shrunk(Matrix covariance, const BayesState& state, Index which) {
  const BayesOptions& options = state.options;
  const double amount = options.auto_shrinkage ? state.shrinkages[which] : options.shrinkage;
  Column variances = covariance.diagonal();
  if (options.auto_shrinkage) {
    // Ledoit and Wolf's spherical target, for columns scaled to a variance of 1, or of 0.
    const double mean = (variances.array() > 0).cast<double>().mean();
    for (double& variance : variances) {
      variance += amount * (mean * (variance > 0 ? variance : 1) - variance);
    }
  } else {
    shrink_variances(options.shrink_target, amount,
                     {variances.data(), variances.data() + variances.size()});
  }
  covariance *= 1 - amount;
  covariance.diagonal() = variances;
  return covariance;
}

std::vector<Root> regular_covariances(const ClassMoments& moments, const BayesState& state,
                                      std::vector<Matrix>& covariances,
                                      std::vector<BayesNote>& notes) {
  const BayesOptions& options = state.options;
  const Index width = moments.spread.width;
  const Vector weights =
      options.shared ? Vector{sum_of(moments.class_weights)} : moments.class_weights;
  const bool by_priors = options.pool_by_priors && !options.class_priors.empty();
  const Vector& shares = by_priors ? options.class_priors : moments.class_weights;
  const double whole = sum_of(shares);
  covariances.assign(weights.size(), Matrix::Zero(width, width));
  for (Index k = 0; k < std::ssize(shares); ++k) {
    covariances[options.shared ? 0 : k] +=
        (options.shared ? shares[k] / whole : 1) * shrunk(moments.covariances[k], state, k);
  }
  std::vector<Root> roots;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    apply_prior(covariances[k], moments.spread, prior_share(options.prior_rows, weights[k]));
    roots.emplace_back(covariances[k]);
  }
  if (std::ranges::all_of(roots, [&](const Root& root) { return root.rank() == width; })) {
    return roots;
  }

  const std::vector<bool> redundant = redundant_columns(moments, roots);
  BayesNote dropped{
      "The covariance is singular, so it leaves out what is constant or a linear function of "
      "earlier columns:"};
  for (Index slot = 0; slot < width; ++slot) {
    if (redundant[slot]) dropped.columns.push_back(slot);
  }
  const Index rank = width - std::ssize(dropped.columns);
  BayesNote mended{
      fmt::format("The covariance is singular, so it is shrunk towards the pooled variances, by a "
                  "prior worth {} row{}{}",
                  rank, rank == 1 ? "" : "s", options.shared ? "" : ", in")};
  bool any_mended = false;
  for (Index k = 0; k < std::ssize(roots); ++k) {
    if (roots[k].skipped != redundant) roots[k] = Root(covariances[k], redundant);
    // One round is enough, unless the prior is lost in the rounding of a huge weight.
    for (auto rows = static_cast<double>(rank); roots[k].rank() < rank && rows < 1e300;
         rows *= 1e3) {
      apply_prior(covariances[k], moments.spread, prior_share(rows, weights[k]));
      roots[k] = Root(covariances[k], redundant);
      if (weights[k] == 0 || rows > static_cast<double>(rank)) continue;
      any_mended = true;
      if (!options.shared) mended.classes.push_back(k);
    }
  }
  if (rank < width) notes.push_back(std::move(dropped));
  if (any_mended) notes.push_back(std::move(mended));
  return roots;
}

}  // namespace ogive::bayes
