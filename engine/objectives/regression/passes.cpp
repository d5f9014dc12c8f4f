#include "engine/objectives/regression/passes.h"

#include <algorithm>
#include <cmath>

#include "engine/objectives/regression/costs.h"
#include "engine/runtime/random.h"
#include "engine/runtime/vector_algebra.h"
#include "kernels/fused_sweep.h"

namespace ogive::regression {
namespace {

using kernels::Block;
using kernels::kBlockStride;
using kernels::Terms;

// Calls `use(index, output, column)` for each parameter, and adds up what it returns.
template <class Use>
double sum_over_parameters(const Problem& problem, const Use& use) {
  const Terms terms = problem.terms;
  const auto work = [&](Index begin, Index end, Span total) {
    double sum = 0;
    if (terms.outputs == 1) {
      for (Index column = begin; column < end; ++column) sum += use(column, 0, column);
    } else {
      for (Index column = begin; column < end; ++column) {
        for (Index k = 0; k < terms.outputs; ++k) sum += use(terms.at(k, column), k, column);
      }
    }
    total[0] += sum;
  };
  return VectorAlgebra(problem.data.executor())
      .over_ranges(terms.columns + 1, 3 * terms.outputs, 1, work)[0];
}

// Adds the Gaussian prior's Hessian times `x` to `product`, and returns half of x times that.
double add_prior(const Problem& problem, ConstSpan x, Span product) {
  const double twice = sum_over_parameters(problem, [&](Index at, Index /*k*/, Index column) {
    const double pull = problem.l2[column] * x[at];
    product[at] += pull;
    return pull * x[at];
  });
  if (!problem.intercept) std::fill(product.end() - problem.terms.outputs, product.end(), 0.0);
  return twice / 2;
}

Point with_prior(const Problem& problem, Vector x, double loss, Vector gradient) {
  double value = loss + add_prior(problem, x, gradient);
  if (problem.non_smooth) {
    value += sum_over_parameters(problem, [&](Index at, Index /*k*/, Index /*column*/) {
      return problem.non_smooth->l1[at] * std::abs(x[at]);
    });
  }
  return {std::move(x), value, std::move(gradient)};
}

// One array that scores `x` and then `direction`.
Vector side_by_side(const Problem& problem, ConstSpan x, ConstSpan direction) {
  const Terms terms = problem.terms;
  const Terms both{2 * terms.outputs, terms.columns, terms.by_column};
  Vector result(both.size());
  sum_over_parameters(problem, [&](Index at, Index k, Index column) {
    result[both.at(k, column)] = x[at];
    result[both.at(terms.outputs + k, column)] = direction[at];
    return 0.0;
  });
  return result;
}

// slope_k = sum_l h_kl move_l, where softmax has h = weight (diag(p) - p p').
void multiply_by_curvatures(const Problem& problem, const RowLoss& loss, const Block& block) {
  const Index outputs = problem.terms.outputs;
  const double* const moves = block.scores + outputs * kBlockStride;
  const bool softmax = problem.likelihood.loss == Loss::softmax;
  double means[kernels::kBlockRows] = {};
  for (Index k = 0; k < outputs && softmax; ++k) {
    for (Index row = 0; row < block.rows.count; ++row) {
      means[row] += loss.probability(k, row) * moves[k * kBlockStride + row];
    }
  }
  for (Index k = 0; k < outputs; ++k) {
    for (Index row = 0, at = k * kBlockStride; row < block.rows.count; ++row, ++at) {
      block.factors[at] =
          softmax ? loss.weight(row) * loss.probability(k, row) * (moves[at] - means[row])
                  : loss.curvatures()[at] * moves[at];
    }
  }
}

// Whether the step moves a weight whose prior is weaker than the least curvature that a row has.
bool escapes_prior(const Problem& problem, ConstSpan step) {
  constexpr double kSaturatedEnergy = 1e-200;
  return sum_over_parameters(problem, [&](Index at, Index /*k*/, Index column) {
           return column < problem.terms.columns && step[at] != 0 &&
                  problem.l2[column] * step[at] * step[at] < kSaturatedEnergy;
         }) > 0;
}

}  // namespace

Point gradient_pass(const Problem& problem, Vector x) {
  Vector nothing;
  return gradient_pass(problem, std::move(x), {}, nothing);
}

// A partial result is the passenger's, then the gradient, then the loss.
Point gradient_pass(const Problem& problem, Vector x, const Passenger& passenger, Vector& result) {
  const Index size = problem.terms.size();
  const auto kernel = [&](const Shard& shard, Span partial) {
    kernels::Sweep job = problem.scoring(shard, x);
    job.square_weights = passenger.square_weights;
    job.sums = problem.terms.outputs;
    job.totals = &partial[passenger.size];
    RowLoss loss(problem);
    const auto sink =
        passenger.sink ? passenger.sink(shard, partial.first(passenger.size)) : nullptr;
    const auto inspect = [&](const Block& block) {
      if (passenger.guarded) loss.guard(block);
      sink->add(block, loss);
    };
    const Index fused = kernels::can_fuse(job, shard.rows)
                            ? shard.rows.count / kernels::kBlockRows * kernels::kBlockRows
                            : 0;
    if (fused > 0) {
      Buffer<double> scratch(kernels::fused_scratch(job));

      partial.back() += kernels::fused_sweep(
          job, shard.rows.part(0, fused), problem.likelihood.loss == Loss::squared, scratch.data(),
          [&](const Block& block) { return loss.prepare(shard, block, sink != nullptr); },
          sink ? kernels::BlockFunction(inspect) : nullptr);
    }
    run_sweep(job, shard.part(fused, shard.rows.count - fused), [&](const Block& block) {
      partial.back() += loss.evaluate(shard, block, sink != nullptr);
      if (sink) inspect(block);
    });
    if (sink) sink->finish();
  };
  const auto merge = [&](Span earlier, ConstSpan later) {
    passenger.merge(earlier.first(passenger.size), later.first(passenger.size));
    add_to(earlier.subspan(passenger.size), later.subspan(passenger.size));
  };
  Vector sums =
      problem.data.reduce({passenger.size + size + 1,
                           Costs(problem).row() + passenger.nanoseconds_per_row, kernel, merge});
  const double loss = sums.back();
  sums.pop_back();
  if (passenger.size == 0) return with_prior(problem, std::move(x), loss, std::move(sums));
  Vector gradient(sums.end() - size, sums.end());
  sums.resize(passenger.size);
  result = std::move(sums);
  return with_prior(problem, std::move(x), loss, std::move(gradient));
}

Point moments_pass(const Problem& problem, Vector x, Moments& moments, bool guarded) {
  const Index outputs = problem.terms.outputs;
  const Terms all{3 * outputs, problem.terms.columns, problem.terms.by_column};
  const auto kernel = [&](const Shard& shard, Span partial) {
    kernels::Sweep job = problem.scoring(shard, x);
    job.sums = 2 * outputs;
    job.square_sums = outputs;
    job.totals = partial.data();
    RowLoss loss(problem);
    run_sweep(job, shard, [&](const Block& block) {
      partial.back() += loss.evaluate(shard, block, true);
      if (guarded) loss.guard(block);
      for (Index row = 0; row < block.rows.count; ++row) {
        // By the row's number, so that a path's default C does not depend on how rows are shared.
        const double jitter = 1 + 1e-3 * Random(0, shard.origin + block.rows[row]).uniform();
        for (Index k = 0, at = row; k < outputs; ++k, at += kBlockStride) {
          block.factors[outputs * kBlockStride + at] =
              block.factors[2 * outputs * kBlockStride + at] = jitter * loss.curvatures()[at];
        }
      }
    });
  };
  const Vector sums = problem.data.reduce({all.size() + 1, 2 * Costs(problem).row(), kernel});
  Vector gradient(x.size());
  moments.sums.resize(x.size());
  moments.squares.resize(x.size());
  sum_over_parameters(problem, [&](Index at, Index k, Index column) {
    gradient[at] = sums[all.at(k, column)];
    moments.sums[at] = sums[all.at(outputs + k, column)];
    moments.squares[at] = sums[all.at(2 * outputs + k, column)];
    return 0.0;
  });
  return with_prior(problem, std::move(x), sums.back(), std::move(gradient));
}

// The curvatures are computed anew, which costs little beside reading the rows and keeps no state
// for each row.
Vector hessian_pass(const Problem& problem, ConstSpan x, ConstSpan direction) {
  const Vector both = side_by_side(problem, x, direction);
  const auto kernel = [&](const Shard& shard, Span partial) {
    kernels::Sweep job = problem.scoring(shard, both, 2);
    job.sums = problem.terms.outputs;
    job.totals = partial.data();
    RowLoss loss(problem);
    run_sweep(job, shard, [&](const Block& block) {
      loss.evaluate(shard, block, true);
      multiply_by_curvatures(problem, loss, block);
    });
  };
  Vector product = problem.data.reduce({problem.terms.size(), 1.5 * Costs(problem).row(), kernel});
  add_prior(problem, direction, product);
  return product;
}

double reach_pass(const Problem& problem, ConstSpan x, ConstSpan step) {
  // The loss kernels hold a probability at exp(-600), beyond which a row has no say.
  constexpr double kSaturated = 599;
  constexpr double kOnTheTail = 0.05;
  const Index outputs = problem.terms.outputs;
  const bool reference = problem.likelihood.reference.has_value();
  const bool unopposed = escapes_prior(problem, step);
  const Vector both = side_by_side(problem, x, step);
  const auto kernel = [&](const Shard& shard, Span partial) {
    run_sweep(problem.scoring(shard, both, 2), shard, [&](const Block& block) {
      const double* const moves = block.scores + outputs * kBlockStride;
      for (Index row = 0; row < block.rows.count; ++row) {
        double top = reference ? 0 : -kInfinity;
        for (Index k = 0; k < outputs; ++k)
          top = std::max(top, block.scores[k * kBlockStride + row]);
        double lowest = reference && top < kSaturated ? 0 : kInfinity;
        double highest = -lowest;
        for (Index k = 0, at = row; k < outputs; ++k, at += kBlockStride) {
          if (top - block.scores[at] >= kSaturated) continue;
          lowest = std::min(lowest, moves[at]);
          highest = std::max(highest, moves[at]);
        }
        // Except that on the tail of an exponential, a move of 1 shows rows that nothing opposes.
        for (Index k = 0, at = row; k < outputs && unopposed; ++k, at += kBlockStride) {
          if (std::abs(std::abs(moves[at]) - 1) < kOnTheTail)
            highest = std::max(highest, lowest + 1);
        }
        if (highest - lowest > partial[0] &&
            (shard.weights.absent() || kernels::element(shard.weights, block.rows[row]) > 0)) {
          partial[0] = highest - lowest;
        }
      }
    });
  };
  const auto merge = [](Span earlier, ConstSpan later) {
    earlier[0] = std::max(earlier[0], later[0]);
  };
  return problem.data.reduce({1, Costs(problem).row(), kernel, merge})[0];
}

}  // namespace ogive::regression
