#include "engine/objectives/triangular_factor.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/vector_algebra.h"
#include "kernels/gram.h"
#include "kernels/vectors.h"

namespace ogive {
namespace {

// Rounding leaves about 1e-15 in the pivot of a dependent term (more among many), and in its column
// of a root. A pivot this far below zero is not rounding.
constexpr double kLeastPivot = 1e-13;
constexpr double kLeastRootPivot = 1e-12;
constexpr double kNegativePivot = -1e-7;
// Rows that are factored one by one, which is the Gram kernel's padding; and the most that are
// factored before the rest is updated.
constexpr Index kPanel = 16;
constexpr Index kLongPanel = 128;

}  // namespace

TriangularFactor::TriangularFactor(Vector upper, Index size, Index stride, double floor)
    : upper_(std::move(upper)), size_(size), stride_(stride), floor_(floor), scales_(size) {}

TriangularFactor TriangularFactor::cholesky(Vector upper, Index size, const Executor& executor) {
  const Index stride = kernels::gram_stride(size);
  const double growth = std::max(1.0, static_cast<double>(size) / 50);
  TriangularFactor factor(std::move(upper), size, stride, growth * kLeastPivot);
  double* const matrix = factor.upper_.data();
  for (Index term = 0; term < size; ++term) {
    const double diagonal = matrix[term * stride + term];
    factor.scales_[term] = diagonal > 0 ? 1 / std::sqrt(diagonal) : 0;
    factor.indefinite_ |= !(diagonal >= 0);
  }
  VectorAlgebra(executor).over_ranges(size, size, 0, [&](Index begin, Index end, Span /*sums*/) {
    for (Index a = begin; a < end; ++a) {
      const double scale = factor.scales_[a];
      for (Index b = a; b < size; ++b) {
        matrix[a * stride + b] = matrix[a * stride + b] * scale * factor.scales_[b];
      }
    }
  });
  factor.growth_ = growth;
  factor.factor_rows(0, size, executor);
  return factor;
}

// Factors some leading rows, takes their products off the others, and goes on with those.
void TriangularFactor::factor_rows(Index begin, Index end, const Executor& executor) {
  const Index step =
      end - begin > 2 * kLongPanel ? kLongPanel : kernels::round_up((end - begin) / 2, kPanel);
  if (end - begin <= kPanel || size_ <= 4 * kPanel) return factor_panel(begin, end);
  const Index middle = begin + step;
  factor_rows(begin, middle, executor);
  const Vector minus_ones(step, -1);
  const auto products = static_cast<double>(step * (end - middle) * (size_ - middle));
  // Each part packs all the rows again.
  const Index parts = std::clamp<Index>((end - middle) / 100, 1, executor.threads());
  executor.for_each(parts, products / 40, [&](Index part) {
    const kernels::Gram rest{
        .features = MatrixView::strided(row(begin) + middle, step, size_ - middle, stride_, 1),
        .with_ones = false,
        .weights = minus_ones.data(),
        .totals = &upper_[middle * stride_ + middle],
        .total_stride = stride_,
        .row_limit = kernels::round_up(end - middle, kPanel),
        .part = part,
        .parts = parts};
    Buffer<double> scratch(kernels::gram_scratch(rest));
    kernels::add_gram(rest, {0, step}, scratch.data());
  });
  factor_rows(middle, end, executor);
}

void TriangularFactor::factor_panel(Index begin, Index end) {
  for (Index term = begin; term < end; ++term) {
    double* const own = &upper_[term * stride_];
    for (Index earlier = begin; earlier < term; ++earlier) {
      kernels::add_scaled(-row(earlier)[term], row(earlier) + term, own + term, size_ - term);
    }
    const double pivot = own[term];
    const bool independent = pivot > floor_;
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
  TriangularFactor factor(Vector(size * size), size, size, kLeastRootPivot * kLeastRootPivot);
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
  factor.growth_ = 1e3 / std::sqrt(factor.least_pivot_);
  return factor;
}

bool TriangularFactor::solve(Span values, double noise) const {
  for (Index term = 0; term < size_; ++term) values[term] *= scales_[term];
  if (!dependent_.empty()) noise = growth_ * (noise + 1e-12 * largest_magnitude(values));
  bool resolved = true;
  for (Index term = 0; term < size_; ++term) {
    double& value = values[term];
    if (row(term)[term] != 0) {
      value /= row(term)[term];
      kernels::add_scaled(-value, row(term) + term + 1, &value + 1, size_ - term - 1);
    } else if (std::abs(value) > noise) {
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
