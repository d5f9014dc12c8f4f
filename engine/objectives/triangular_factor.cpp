#include "engine/objectives/triangular_factor.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/vector_algebra.h"
#include "kernels/gram.h"
#include "kernels/vectors.h"

namespace ogive {
namespace {

// Rounding leaves about 1e-15 in the pivot of a term that is dependent, and 1e-15 in its column of
// a root. A pivot this far below zero is not rounding.
constexpr double kLeastPivot = 1e-13;
constexpr double kLeastRootPivot = 1e-12;
constexpr double kNegativePivot = -1e-7;
// Rows that are factored before the rest is updated; a multiple of the Gram kernel's padding.
constexpr Index kPanel = 48;

}  // namespace

TriangularFactor::TriangularFactor(Vector upper, Index size, Index stride, double floor)
    : upper_(std::move(upper)), size_(size), stride_(stride), floor_(floor), scales_(size) {}

TriangularFactor TriangularFactor::cholesky(Vector upper, Index size) {
  const Index stride = kernels::gram_stride(size);
  TriangularFactor factor(std::move(upper), size, stride, kLeastPivot);
  double* const matrix = factor.upper_.data();
  for (Index term = 0; term < size; ++term) {
    const double diagonal = matrix[term * stride + term];
    factor.scales_[term] = diagonal > 0 ? 1 / std::sqrt(diagonal) : 0;
    factor.indefinite_ |= !(diagonal >= 0);
  }
  for (Index a = 0; a < size; ++a) {
    const double scale = factor.scales_[a];
    for (Index b = a; b < size; ++b) {
      matrix[a * stride + b] = matrix[a * stride + b] * scale * factor.scales_[b];
    }
  }
  const Vector minus_ones(kPanel, -1);
  Buffer<double> scratch;
  for (Index begin = 0; begin < size; begin += kPanel) {
    const Index end = std::min(begin + kPanel, size);
    factor.factor_panel(begin, end);
    if (end == size) break;
    const kernels::Gram rest{.features = MatrixView::strided(matrix + begin * stride + end, kPanel,
                                                             size - end, stride, 1),
                             .with_ones = false,
                             .weights = minus_ones.data(),
                             .totals = matrix + end * stride + end,
                             .total_stride = stride};
    scratch.resize(kernels::gram_scratch(rest));
    kernels::add_gram(rest, {0, kPanel}, scratch.data());
  }
  return factor;
}

void TriangularFactor::factor_panel(Index begin, Index end) {
  for (Index term = begin; term < end; ++term) {
    double* const own = &upper_[term * stride_];
    for (Index earlier = begin; earlier < term; ++earlier) {
      kernels::add_scaled(-row(earlier)[term], row(earlier) + term, own + term, size_ - term);
    }
    const double pivot = own[term];
    const bool independent = pivot > kLeastPivot;
    const double scale = independent ? 1 / std::sqrt(pivot) : 0;
    for (Index later = term; later < size_; ++later) own[later] *= scale;
    if (independent) {
      least_pivot_ = std::min(least_pivot_, pivot);
    } else {
      dependent_.push_back(term);
      indefinite_ |= !(pivot > kNegativePivot);
    }
  }
}

// Folding the root's own rows once more lets a dependent column be passed over.
TriangularFactor TriangularFactor::from_root(ConstSpan root, Index size) {
  TriangularFactor factor(Vector(size * size), size, size, 0);
  Vector columns(size * size);
  for (Index term = 0; term < size; ++term) {
    double* const column = &columns[term * size];
    for (Index line = 0; line <= term; ++line) column[line] = root[line * size + term];
    const double norm = std::sqrt(kernels::dot(column, column, size));
    factor.scales_[term] = norm > 0 ? 1 / norm : 0;
    for (Index line = 0; line <= term; ++line) column[line] *= factor.scales_[term];
  }
  fold_rows(factor.upper_, size, columns.data(), size, size, kLeastRootPivot);
  for (Index term = 0; term < size; ++term) {
    const double diagonal = factor.row(term)[term];
    if (diagonal == 0) {
      factor.dependent_.push_back(term);
    } else {
      factor.least_pivot_ = std::min(factor.least_pivot_, diagonal * diagonal);
    }
  }
  return factor;
}

bool TriangularFactor::solve(Span values, double noise) const {
  for (Index term = 0; term < size_; ++term) values[term] *= scales_[term];
  if (!dependent_.empty()) noise += 1e-12 * largest_magnitude(values);
  bool resolved = true;
  for (Index term = 0; term < size_; ++term) {
    double& value = values[term];
    if (row(term)[term] != 0) {
      value /= row(term)[term];
      kernels::add_scaled(-value, row(term) + term + 1, &value + 1, size_ - term - 1);
    } else if (floor_ > 0 && std::abs(value) > noise) {
      value /= floor_;
      resolved = false;
    } else {
      value = 0;
    }
  }
  substitute_back(values);
  return resolved;
}

void TriangularFactor::substitute_back(Span values) const {
  for (Index term = size_ - 1; term >= 0; --term) {
    if (row(term)[term] == 0) continue;
    double& value = values[term];
    value = (value - kernels::dot(row(term) + term + 1, &value + 1, size_ - term - 1)) /
            row(term)[term];
  }
  for (Index term = 0; term < size_; ++term) values[term] *= scales_[term];
}

double TriangularFactor::energy(ConstSpan values) const {
  Vector scaled(size_);
  for (Index term = 0; term < size_; ++term) {
    if (scales_[term] > 0) scaled[term] = values[term] / scales_[term];
  }
  double sum = 0;
  for (Index term = 0; term < size_; ++term) {
    const double image = kernels::dot(row(term) + term, &scaled[term], size_ - term);
    sum += image * image;
  }
  return sum;
}

Vector TriangularFactor::null_direction(Index term) const {
  Vector direction(size_);
  direction[term] = 1;
  if (scales_[term] > 0) substitute_back(direction);
  return direction;
}

void fold_rows(Span root, Index size, double* columns, Index stride, Index count,
               double negligible) {
  for (Index term = 0; term < size; ++term) {
    double* const column = columns + term * stride;
    double* const line = &root[term * size];
    const double squares = kernels::dot(column, column, count);
    if (squares <= negligible * negligible) continue;
    // The reflection's vector is (1, column / head); its sign avoids cancellation in `head`.
    const double norm = std::copysign(std::sqrt(line[term] * line[term] + squares), line[term]);
    const double head = line[term] + norm;
    for (Index at = 0; at < count; ++at) column[at] /= head;
    for (Index later = term + 1; later < size; ++later) {
      double* const other = columns + later * stride;
      const double share = (line[later] + kernels::dot(column, other, count)) * (head / norm);
      line[later] -= share;
      kernels::add_scaled(-share, column, other, count);
    }
    line[term] = -norm;
  }
}

}  // namespace ogive
