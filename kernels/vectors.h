// Arithmetic on plain arrays of doubles.
#pragma once

#include <ogive/matrix_view.h>

namespace ogive::kernels {

double dot(const double* left, const double* right, Index count);
/// target += factor * source.
void add_scaled(double factor, const double* source, double* target, Index count);

}  // namespace ogive::kernels
