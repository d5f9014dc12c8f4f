#include "engine/runtime/vector_algebra.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/ordered_merge.h"
#include "kernels/vectors.h"

namespace ogive {
namespace {

// Elements in a task: some tens of microseconds of work.
constexpr Index kTaskElements = 1 << 16;
// Elements that stay in L1 while several vectors pass over them.
constexpr Index kPieceElements = 1024;
constexpr double kNanosecondsPerElement = 0.5;

}  // namespace

Vector VectorAlgebra::over_ranges(Index count, Index width, Index results,
                                  const std::function<void(Index, Index, Span)>& work) const {
  const Index parts = std::min(count, count * width / kTaskElements);
  if (parts <= 1) {
    Vector sums(results);
    work(0, count, sums);
    return sums;
  }
  return ordered_merge(
      *executor_, parts, kNanosecondsPerElement * static_cast<double>(count * width), results,
      [&](Index part, Span sums) { work(count * part / parts, count * (part + 1) / parts, sums); });
}

double VectorAlgebra::dot(ConstSpan left, ConstSpan right) const {
  if (std::ssize(left) <= kTaskElements) {
    return kernels::dot(left.data(), right.data(), std::ssize(left));
  }
  return dots({left}, right)[0];
}

Vector VectorAlgebra::dots(const std::vector<ConstSpan>& lefts, ConstSpan right) const {
  const Index count = std::ssize(lefts);
  return over_ranges(std::ssize(right), count, count, [&](Index begin, Index end, Span sums) {
    for (Index at = begin; at < end; at += kPieceElements) {
      for (Index left = 0; left < count; ++left) {
        sums[left] +=
            kernels::dot(&lefts[left][at], &right[at], std::min(kPieceElements, end - at));
      }
    }
  });
}

void VectorAlgebra::add(Span target, const std::vector<Scaled>& terms) const {
  over_ranges(std::ssize(target), std::ssize(terms), 0, [&](Index begin, Index end, Span) {
    for (Index at = begin; at < end; at += kPieceElements) {
      for (const Scaled& term : terms) {
        kernels::add_scaled(term.factor, &term.vector[at], &target[at],
                            std::min(kPieceElements, end - at));
      }
    }
  });
}

Vector VectorAlgebra::sum(const std::vector<Scaled>& terms) const {
  Vector result(terms.front().vector.size());
  add(result, terms);
  return result;
}

double largest_magnitude(ConstSpan values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

}  // namespace ogive
