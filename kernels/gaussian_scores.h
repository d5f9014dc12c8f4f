// Gaussian log-densities of a panel of rows, with one row in each vector lane.
#pragma once

#include <ogive/matrix_view.h>

namespace ogive::kernels {

/// A panel holds this many rows by columns: element (row, column) is at column * kPanelRows + row.
/// It is four of the widest vectors, and 28 columns of it take 7 KB of L1.
constexpr Index kPanelRows = 32;

bool all_finite(const double* panel, Index columns);

/// scores[row] -= sum_j ((x_j - means_j) scales_j)^2 / 2. If `constants` is given, a column that is
/// NaN is left out, and each of the others adds its constant.
void add_diagonal_scores(const double* panel, Index columns, const double* means,
                         const double* scales, const double* constants, double* scores);

/// Rows of a whitening matrix that are multiplied at once.
constexpr Index kWhiteningRows = 4;

/// scores[row] -= |W (x - means)|^2 / 2. W is lower triangular and row-major, with rows of zeros
/// up to a multiple of `kWhiteningRows`. `scratch` is as large as the panel.
void add_whitened_scores(const double* panel, Index columns, const double* means,
                         const double* whitening, double* scratch, double* scores);

}  // namespace ogive::kernels
