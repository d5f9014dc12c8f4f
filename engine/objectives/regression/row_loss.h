// Takes a block from its scores to its loss: gathers labels, weights and offsets for the kernels.
#pragma once

#include <algorithm>

#include "engine/objectives/regression/problem.h"
#include "kernels/row_losses.h"

namespace ogive::regression {

/// A label that is no class, as a row of weight zero may have, gets a neighbour's position.
inline Index position_of(double label, const Vector& classes) {
  return std::lower_bound(classes.begin(), classes.end() - 1, label) - classes.begin();
}

/// One thread's state. What it returns has the stride `kernels::kBlockStride`, and holds until the
/// next block.
class RowLoss {
 public:
  explicit RowLoss(const Problem& problem);

  /// Adds offsets to the block's first scores, writes the slopes as its first factors, and returns
  /// its loss.
  double evaluate(const Shard& shard, const kernels::Block& block, bool with_curvatures);
  /// The same, up to the call of the loss's kernel.
  kernels::LossBlock prepare(const Shard& shard, const kernels::Block& block, bool with_curvatures);

  /// Raises the curvatures of rows whose slope would otherwise move their score far.
  void guard(const kernels::Block& block);

  /// The diagonal of each row's weighted Hessian in its scores.
  [[nodiscard]] const double* curvatures() const { return curvatures_; }
  /// Any entry of it.
  [[nodiscard]] double curvature(Index k, Index l, Index row) const {
    if (k == l) return curvatures_[k * kernels::kBlockStride + row];
    return softmax_ ? -weight(row) * probability(k, row) * probability(l, row) : 0;
  }
  /// Softmax only.
  [[nodiscard]] double probability(Index k, Index row) const {
    return probabilities_[k * kernels::kBlockStride + row];
  }
  [[nodiscard]] double weight(Index row) const { return weighted_ ? weights_[row] : 1; }

 private:
  void add_offsets(const Shard& shard, const kernels::Block& block);
  void gather_targets(const Shard& shard, kernels::RowSet rows);
  void weigh_classes(const Shard& shard, kernels::RowSet rows);

  const Likelihood& likelihood_;
  Index outputs_;
  bool softmax_;
  bool has_labels_;
  bool weighted_ = false;
  Vector output_classes_;
  Buffer<double> storage_;
  double* weights_;
  double* targets_;
  double* curvatures_;
  double* probabilities_;
};

}  // namespace ogive::regression
