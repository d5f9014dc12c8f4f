// What the diagonal and the full Gaussian share.
#pragma once

#include <functional>

#include "engine/models/bayes/factor.h"

namespace ogive::bayes {

/// Each column's moments by class (row-major, a row for each class), and over all classes.
struct Spread {
  Index width = 0;
  Vector weights = {};
  Vector means = {};
  Vector variances = {};

  Vector centre = {};
  Vector total_variances = {};
  /// Within classes; where that is 0, the total variance.
  Vector pooled_variances = {};

  /// Fills in the last three, and gives a class that never shows a column their values.
  void complete();
};

/// Moves variances `amount` of the way to the target. Covariances go that far towards 0.
void shrink_variances(ShrinkTarget target, double amount, Span variances);

/// The share of a covariance that a prior worth `prior_rows` takes, against `weight` of data.
inline double prior_share(double prior_rows, double weight) {
  return prior_rows > 0 ? prior_rows / (prior_rows + weight) : 0;
}

/// The sum of each class's row of `means` times its share.
Vector average_of(ConstSpan means, ConstSpan shares);

/// For each class, the position of its heaviest row, or -1. Sums of squares about that row lose
/// at most a factor of the number of rows to cancellation, whatever the offset.
std::vector<Index> anchor_rows(const Batch& batch);

/// Calls `use(panel, first position, complete)` for the block's rows, in the kernels' panels.
/// Rejects infinity; `complete` is whether there is no NaN.
void for_each_panel(const ColumnSet& columns, const ScoreBlock& block,
                    const std::function<void(const double*, Index, bool)>& use);

/// With one precision P for all classes, and up to terms that they share, class k's log-density is
///   (mean_k - centre)' P (x - centre) - (mean_k - centre)' P (mean_k - centre) / 2.
struct SharedBoundary {
  Vector centre = {};
  Vector slopes = {};
  Vector intercepts = {};

  /// `solve` multiplies by P, in place.
  static SharedBoundary of(ConstSpan means, Vector centre, const std::function<void(Span)>& solve);
  /// Returns false, and adds nothing, if a value is missing or the full density is wanted.
  bool add_scores(const ColumnSet& columns, ScoreBlock& block) const;
  void add_weights(const ColumnSet& columns, LinearTerms& terms) const;
};

}  // namespace ogive::bayes
