// Weighted Gram matrices. With z = (x - centre, 1):
//
//   gram[m][a][b] += sum_i weight[m][i] z[i][a] z[i][b],  for b >= a
#pragma once

#include "kernels/block.h"
#include "kernels/rows.h"

namespace ogive::kernels {

/// The rows and the row stride of a stored Gram matrix of `terms` terms. Entries below the diagonal
/// and in the padding mean nothing.
constexpr Index gram_stride(Index terms) { return round_up(terms, 16); }

struct Gram {
  MatrixView features = {};
  /// One for each column of `features`; null means zeros. Of sparse rows, only stored values are
  /// shifted.
  const double* centre = nullptr;
  /// If given, only the `chosen_count` columns listed here, in rising order, are terms.
  const Index* chosen = nullptr;
  Index chosen_count = 0;
  /// Whether z ends with the 1, which gives the weighted column sums and the total weight.
  bool with_ones = true;
  /// If given, one for each term, the 1 too: dense rows are multiplied by these and their products
  /// taken in float32, twice as fast. The results are still those of z.
  const double* float_scales = nullptr;

  Index matrices = 1;
  /// `matrices` arrays, `weight_stride` apart, with one weight of any sign for each position in the
  /// row set. Null means ones.
  const double* weights = nullptr;
  Index weight_stride = 0;

  /// `matrices` matrices of `gram_stride(terms())` rows, one after the other.
  double* totals = nullptr;
  /// The row stride of `totals`, where it is not `gram_stride(terms())`.
  Index total_stride = 0;
  /// Dense only, to share out one result: adds only to the rows before `row_limit` (a multiple of
  /// 16, or 0 for all), and only to one of `parts` sets of columns.
  Index row_limit = 0;
  Index part = 0;
  Index parts = 1;

  [[nodiscard]] Index columns() const {
    return chosen != nullptr ? chosen_count : features.columns;
  }
  [[nodiscard]] Index terms() const { return columns() + (with_ones ? 1 : 0); }
};

/// Doubles of scratch space, aligned to a cache line, that `add_gram` needs.
Index gram_scratch(const Gram& job);

/// Fastest on a few hundred rows or more at a time.
void add_gram(const Gram& job, RowSet rows, double* scratch);

}  // namespace ogive::kernels
