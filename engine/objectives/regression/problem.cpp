#include "engine/objectives/regression/problem.h"

#include <algorithm>
#include <numeric>

#include "engine/runtime/vector_algebra.h"

namespace ogive::regression {

void run_sweep(const kernels::Sweep& job, const Shard& shard, const kernels::BlockFunction& use) {
  Buffer<double> scratch(kernels::sweep_scratch(job));
  kernels::sweep(job, shard.rows, scratch.data(), use);
}

void centre_outputs(const kernels::Terms& terms, Span parameters, const Executor& executor) {
  VectorAlgebra(executor).over_ranges(
      terms.columns + 1, 2 * terms.outputs, 0, [&](Index begin, Index end, Span /*sums*/) {
        for (Index column = begin; column < end; ++column) {
          double* const first = &parameters[terms.at(0, column)];
          const Index stride = terms.at(1, column) - terms.at(0, column);
          double mean = 0;
          for (Index k = 0; k < terms.outputs; ++k) mean += first[k * stride];
          mean /= static_cast<double>(terms.outputs);
          for (Index k = 0; k < terms.outputs; ++k) first[k * stride] -= mean;
        }
      });
}

// The penalty is convex in the shift c. With b of the K weights below c, its slope is
// l1 (2 b - K) + l2 (K c - their sum); so a pure L1 term takes the median nearest to zero.
void shift_outputs(const Problem& problem, Span parameters) {
  const kernels::Terms terms = problem.terms;
  const NonSmooth& limits = *problem.non_smooth;
  const auto count = static_cast<double>(terms.outputs);
  Vector sorted(terms.outputs);
  for (Index column = 0; column <= terms.columns; ++column) {
    for (Index k = 0; k < terms.outputs; ++k) sorted[k] = parameters[terms.at(k, column)];
    const Index first = terms.at(0, column);
    if (limits.l1[first] == 0 || largest_magnitude(sorted) == 0) continue;
    std::sort(sorted.begin(), sorted.end());
    const double sum = std::accumulate(sorted.begin(), sorted.end(), 0.0);
    double shift = sorted[0];
    for (Index below = 1; below < terms.outputs; ++below) {
      const double pull = limits.l1[first] * (count - 2 * static_cast<double>(below));
      const double level = problem.l2[column] > 0 ? (sum + pull / problem.l2[column]) / count
                           : pull == 0            ? 0
                                                  : pull * kInfinity;
      if (level > shift) shift = std::min(level, sorted[below]);
    }
    shift = std::max(std::min(shift, sorted.front() - limits.lower[first]),
                     sorted.back() - limits.upper[first]);
    for (Index k = 0; k < terms.outputs; ++k) {
      double& weight = parameters[terms.at(k, column)];
      weight = std::clamp(weight - shift, limits.lower[first], limits.upper[first]);
    }
  }
}

}  // namespace ogive::regression
