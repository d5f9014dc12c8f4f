#include "engine/runtime/vector_algebra.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/ordered_merge.h"
#include "kernels/vectors.h"

namespace ogive {
namespace {

// Elements in a task: some tens of microseconds of work.
constexpr Index kTaskElements = 1 << 15;
// Vectors take turns in pieces this short, so that memory serves them all at once.
constexpr Index kPieceElements = 128;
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

void VectorAlgebra::assign(Span target, const std::vector<Scaled>& terms) const {
  const Index count = std::ssize(terms);
  over_ranges(std::ssize(target), count, 0, [&](Index begin, Index end, Span /*sums*/) {
    Vector factors(count);
    std::vector<const double*> sources(count);
    for (Index term = 0; term < count; ++term) {
      factors[term] = terms[term].factor;
      sources[term] = terms[term].vector.data() + begin;
    }
    kernels::combine(factors.data(), sources.data(), count, target.data() + begin, end - begin);
  });
}

void VectorAlgebra::add(Span target, std::vector<Scaled> terms) const {
  terms.insert(terms.begin(), {1, target});
  assign(target, terms);
}

Vector VectorAlgebra::sum(const std::vector<Scaled>& terms, Vector storage) const {
  storage.resize(terms.front().vector.size());
  assign(storage, terms);
  return storage;
}

double largest_magnitude(ConstSpan values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

}  // namespace ogive
