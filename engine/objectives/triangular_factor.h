// A positive semidefinite matrix as U'U, after scaling it to a unit diagonal.
//
// The order of the terms is kept, and a term that depends on earlier ones is set aside. So of two
// equal columns it is always the later that is redundant. Eigen's factorizations either pivot or
// fail there, and at the baseline instruction set they are several times slower than the kernels.
#pragma once

#include <vector>

#include "engine/runtime/buffer.h"
#include "engine/runtime/executor.h"
#include "kernels/gram.h"

namespace ogive {

class TriangularFactor {
 public:
  TriangularFactor() = default;
  /// `upper` has `kernels::gram_stride(size)` rows and columns, zero in the padding.
  static TriangularFactor cholesky(Vector upper, Index size, const Executor& executor);
  /// The same from `entry(a, b)`, which is asked for b >= a.
  template <class Entry>
  static TriangularFactor cholesky(Index size, const Entry& entry, const Executor& executor) {
    const Index stride = kernels::gram_stride(size);
    Vector upper(stride * stride);
    for (Index a = 0; a < size; ++a) {
      for (Index b = a; b < size; ++b) upper[a * stride + b] = entry(a, b);
    }
    return cholesky(std::move(upper), size, executor);
  }
  /// From R, of `size` rows and columns, with R'R equal to the matrix.
  static TriangularFactor from_root(ConstSpan root, Index size);

  /// Replaces `values` by the solution. A dependent term gets zero, unless the part of `values`
  /// that is its own exceeds `noise` (in units of the root of the diagonal): returns whether all
  /// did.
  bool solve(Span values, double noise) const;  // NOLINT(*-use-nodiscard)
  /// An entry of R, with R'R equal to the matrix.
  [[nodiscard]] double root(Index line, Index term) const {
    return scales_[term] > 0 ? row(line)[term] / scales_[term] : 0;
  }
  /// v' M v.
  [[nodiscard]] double energy(ConstSpan values) const;
  /// The combination of `term` and earlier terms that the matrix maps to zero.
  [[nodiscard]] Vector null_direction(Index term) const;

  [[nodiscard]] const std::vector<Index>& dependent() const { return dependent_; }
  /// The least share of an independent term's diagonal that earlier terms leave unexplained.
  [[nodiscard]] double least_pivot() const { return least_pivot_; }
  [[nodiscard]] bool indefinite() const { return indefinite_; }

 private:
  TriangularFactor(Vector upper, Index size, Index stride, double floor);
  void factor_rows(Index begin, Index end, const Executor& executor);
  void factor_panel(Index begin, Index end);
  void substitute_back(Span values) const;
  [[nodiscard]] const double* row(Index term) const { return &upper_[term * stride_]; }

  Vector upper_;
  Index size_ = 0;
  Index stride_ = 0;
  /// A pivot under this is lost to rounding, and this stands in for it.
  double floor_ = 0;
  /// How much larger than usual the rounding in a solution may be.
  double growth_ = 1;
  Vector scales_;
  std::vector<Index> dependent_;
  double least_pivot_ = 1;
  bool indefinite_ = false;
};

/// Householder reflections that fold `count` rows, stored column by column `stride` apart, into
/// the row-major triangle `root`. A column with a norm of `negligible` or less is passed over.
void fold_rows(Span root, Index size, double* columns, Index stride, Index count,
               double negligible = 0);

}  // namespace ogive
