// Moments of each pair of columns. With d = x - centre, a cell holds the centre, which is the mean,
// and then the matrix sum_i weight_i z_i z_i' of z = (d, 1). In the pairwise layout, a missing d is
// 0, and z = (d, o) has an indicator o of being observed for each column.
#pragma once

#include "engine/models/bayes/factor.h"
#include "engine/runtime/peers.h"

namespace ogive::bayes {

/// Thrown where a value is missing and the layout is not pairwise.
struct NeedsPairwise : Retry {};

class PairMoments : public Factor {
 public:
  using Factor::Factor;

  [[nodiscard]] Index cell_size() const final { return width() + terms() * terms(); }
  void gather(const Batch& batch, Span cells) const final;
  void merge(Span cell, ConstSpan later) const final;
  void adopt(const Factor& source, ConstSpan from, double weight, Span cell) const final;

  /// The term that says whether a column is observed.
  [[nodiscard]] Index indicator(Index slot) const { return width() + (pairwise() ? slot : 0); }
  /// Where the sum of the products of two terms is in a cell.
  [[nodiscard]] Index at(Index term, Index other) const { return width() + term * terms() + other; }
  /// Gives a cell another centre for the same rows.
  void recentre(Span cell, ConstSpan centre) const;

 protected:
  [[nodiscard]] bool pairwise() const { return state().layout.pairwise; }

 private:
  [[nodiscard]] Index terms() const { return pairwise() ? 2 * width() : width() + 1; }
  /// `rows` has one class, and its weights are `weights`. Fills `cell`.
  void gather_class(const Shard& shard, const double* weights, Index anchor, Span cell) const;
  void gather_narrow(const Batch& batch, Span cells) const;
  void gather_by_class(const Batch& batch, Span cells) const;
  /// Adds `part`, unless it shows that a value of the batch is not finite.
  void absorb_checked(const Batch& batch, Span cell, Span part) const;
  void absorb(Span cell, Span later) const;
};

}  // namespace ogive::bayes
