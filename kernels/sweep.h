// One read of the rows, for everything that is linear in them. Block by block, with z = x - centre:
//
//   score[k][i]  = intercept[k] + sum_j weight[k][j] z[i][j]
//   factor[k][i] = whatever the caller makes of the scores
//   total[k][j] += sum_i factor[k][i] z[i][j]
//
// The last line runs while the block is still in cache. All arithmetic is float64.
#pragma once

#include <functional>

#include "kernels/block.h"
#include "kernels/rows.h"

namespace ogive::kernels {

/// The order of a linear map's numbers in one array: all the weights, then the intercepts.
struct Terms {
  Index outputs = 0;
  Index columns = 0;
  /// Whether a column's weights are adjacent, which suits sparse rows and only those.
  bool by_column = false;

  [[nodiscard]] Index size() const { return outputs * (columns + 1); }
  /// Column `columns` is the intercept.
  [[nodiscard]] Index at(Index output, Index column) const {
    if (by_column || column == columns) return column * outputs + output;
    return output * columns + column;
  }
  [[nodiscard]] Index column_of(Index position) const {
    return by_column || position >= outputs * columns ? position / outputs : position % columns;
  }
  [[nodiscard]] Index output_of(Index position) const {
    return by_column || position >= outputs * columns ? position % outputs : position / columns;
  }
};

struct Sweep {
  MatrixView features = {};
  /// One for each column; null means zeros. Of sparse rows, only stored values are shifted.
  const double* centre = nullptr;

  /// Any `by_column` for sparse rows; false for dense ones.
  Terms scores = {};
  const double* weights = nullptr;
  const double* intercepts = nullptr;
  /// If given, one for each column: adds a last score, `sum_j square_weights[j] z[i][j]^2`.
  const double* square_weights = nullptr;

  /// Outputs whose factors multiply z, then outputs whose factors multiply its square.
  Index sums = 0;
  Index square_sums = 0;
  /// Laid out as `total_terms()`. An intercept's total is the sum of the factors.
  double* totals = nullptr;

  [[nodiscard]] Terms total_terms() const {
    return {sums + square_sums, features.columns, features.is_sparse()};
  }
};

/// Both arrays have the stride `kBlockStride`. Scores are zero from `rows.count` to the next
/// multiple of `kPadding`, and may be overwritten; factors there are ignored.
struct Block {
  RowSet rows;
  double* scores = nullptr;
  double* factors = nullptr;
};

using BlockFunction = std::function<void(const Block&)>;

/// Doubles of scratch space that `sweep` needs.
Index sweep_scratch(const Sweep& job);

/// Calls `fill_factors` for each block, in order. A NaN or infinite feature makes its row's scores
/// NaN or infinite, even under a weight of zero.
void sweep(const Sweep& job, RowSet rows, double* scratch, const BlockFunction& fill_factors);

}  // namespace ogive::kernels
