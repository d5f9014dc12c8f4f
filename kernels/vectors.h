// Arithmetic on plain arrays of doubles.
#pragma once

#include <ogive/matrix_view.h>

namespace ogive::kernels {

double dot(const double* left, const double* right, Index count);
/// target += factor * source.
void add_scaled(double factor, const double* source, double* target, Index count);
/// target = the sum of `terms` multiples of arrays, of which `target` may be one.
void combine(const double* factors, const double* const* sources, Index terms, double* target,
             Index count);
/// The sum of the weights (or of ones, if null) at the places where `labels` has `label`.
double sum_where_equal(const double* labels, double label, const double* weights, Index count);

}  // namespace ogive::kernels
