#include "engine/objectives/regression/problem.h"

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

}  // namespace ogive::regression
