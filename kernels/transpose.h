// Turns a block of a matrix from one storage order into the other, as float64.
#pragma once

#include <ogive/matrix_view.h>

namespace ogive::kernels {

/// out[column * out_stride + row] = in(row, column). `in` is dense, with a column stride of 1.
/// `ahead` is the distance, in elements, to the block that will be read next.
void transpose(const MatrixView& in, Index ahead, double* out, Index out_stride);

}  // namespace ogive::kernels
