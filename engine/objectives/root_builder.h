// The triangle of a QR factorization, from rows that come one at a time.
#pragma once

#include <algorithm>
#include <utility>

#include "engine/objectives/triangular_factor.h"
#include "engine/runtime/ordered_merge.h"

namespace ogive {

class RootBuilder {
 public:
  /// Rows that are folded into the triangle together; columns of this length stay in L1 or L2.
  static constexpr Index kStride = 248;

  RootBuilder(Span root, Index size) : root_(root), size_(size), columns_(size * kStride) {}

  /// Term t of the new row, which starts as zeros, is at `t * kStride`.
  double* new_row() {
    if (count_ == kStride) flush();
    return &columns_[count_++];
  }

  void flush() {
    poll_cancellation();
    fold_rows(root_, size_, columns_.data(), kStride, std::exchange(count_, 0));
    std::fill(columns_.begin(), columns_.end(), 0.0);
  }

 private:
  Span root_;
  Index size_;
  Vector columns_;
  Index count_ = 0;
};

/// Folds one triangle of this size into another.
inline Merge merge_roots(Index size) {
  return [size](Span earlier, ConstSpan later) {
    RootBuilder builder(earlier, size);
    for (Index line = 0; line < size; ++line) {
      double* const row = builder.new_row();
      for (Index term = line; term < size; ++term)
        row[term * RootBuilder::kStride] = later[line * size + term];
    }
    builder.flush();
  };
}

}  // namespace ogive
