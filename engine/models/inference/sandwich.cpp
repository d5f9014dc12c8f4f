#include "engine/models/inference/sandwich.h"

#include <cmath>

#include "engine/models/inference/row_access.h"
#include "engine/objectives/regression/gram_sink.h"
#include "kernels/vectors.h"

namespace ogive::inference {
namespace {

using kernels::Block;
using kernels::kBlockStride;

// A slope holds its row's weight w, and the products of w observations hold it only once.
void scale_to_observations(const Shard& shard, const Block& block, Index outputs) {
  for (Index row = 0; row < block.rows.count && !shard.weights.absent(); ++row) {
    const double weight = row_weight(shard, block.rows[row]);
    const double scale = weight > 0 ? 1 / std::sqrt(weight) : 0;
    for (Index k = 0; k < outputs; ++k) block.factors[k * kBlockStride + row] *= scale;
  }
}

Vector slope_grams(const Bread& bread) {
  const Problem& problem = bread.problem;
  const Index outputs = bread.root.outputs;
  const Index matrices = outputs * (outputs + 1) / 2;
  const Index stride = kernels::gram_stride(problem.terms.columns + 1);
  const auto kernel = [&](const Shard& shard, Span partial) {
    Vector weights(matrices * kBlockStride);
    const kernels::Gram job{.features = shard.features,
                            .centre = problem.centres(),
                            .matrices = matrices,
                            .weights = weights.data(),
                            .weight_stride = kBlockStride,
                            .totals = partial.data()};
    Buffer<double> scratch(kernels::gram_scratch(job));
    const auto add = [&](const Block& block) {
      scale_to_observations(shard, block, problem.terms.outputs);
      const double* const slopes = block.factors + bread.first_output * kBlockStride;
      double* products = weights.data();
      for (Index k = 0; k < outputs; ++k) {
        for (Index l = k; l < outputs; ++l, products += kBlockStride) {
          for (Index row = 0; row < block.rows.count; ++row) {
            products[row] = slopes[k * kBlockStride + row] * slopes[l * kBlockStride + row];
          }
        }
      }
      kernels::add_gram(job, block.rows, scratch.data());
    };
    for_each_slope(problem, problem.scoring(shard, bread.parameters), shard, add);
  };
  const regression::Costs costs(problem);
  const double cost =
      costs.row() + static_cast<double>(matrices) * costs.gram_row(problem.terms.columns, false);
  return problem.data.reduce({matrices * stride * stride, cost, kernel});
}

// products += left right', on and above the diagonal.
void add_outer(double factor, const double* left, const double* right, Index rank, Span products) {
  for (Index a = 0; a < rank; ++a) {
    if (left[a] == 0) continue;
    kernels::add_scaled(factor * left[a], right + a, &products[a * rank + a], rank - a);
  }
}

Vector from_grams(const Bread& bread) {
  const CovarianceRoot& root = bread.root;
  const FactorOrder order = root.order();
  const Index stride = kernels::gram_stride(order.width());
  const Vector grams = slope_grams(bread);
  Vector products(root.rank * root.rank);
  for (Index a = 0; a < root.size(); ++a) {
    poll_cancellation();
    Vector image(root.rank);
    for (Index b = 0; b < root.size(); ++b) {
      const auto [k, l] = std::minmax({order.output(a), order.output(b)});
      const auto [i, j] = std::minmax({order.column(a), order.column(b)});
      const double entry =
          grams[(regression::pair_position(k, l, root.outputs) * stride + i) * stride + j];
      if (entry != 0) kernels::add_scaled(entry, root.row(b), image.data(), root.rank);
    }
    add_outer(1, root.row(a), image.data(), root.rank, products);
  }
  return products;
}

Vector from_spreads(const Bread& bread) {
  const Problem& problem = bread.problem;
  const Index rank = bread.root.rank;
  const Spreads spreads(problem.terms, bread.parameters, bread.root);
  const auto kernel = [&](const Shard& shard, Span partial) {
    for_each_slope(problem, spreads.job(shard, problem.centres()), shard, [&](const Block& block) {
      scale_to_observations(shard, block, problem.terms.outputs);
      Vector vectors(rank * kBlockStride);
      for (Index k = 0; k < bread.root.outputs; ++k) {
        const double* const slopes = block.factors + (bread.first_output + k) * kBlockStride;
        for (Index part = 0; part < rank; ++part) {
          const double* const spread = spreads.of(block, k, part);
          for (Index row = 0; row < block.rows.count; ++row) {
            vectors[part * kBlockStride + row] += slopes[row] * spread[row];
          }
        }
      }
      add_products(vectors.data(), rank, block.rows.count, partial);
    });
  };
  return problem.data.reduce(
      {rank * rank, 2 * spreads.nanoseconds_per_row(problem.data.shape()), kernel});
}

}  // namespace

void add_products(const double* vectors, Index rank, Index count, Span products) {
  for (Index a = 0; a < rank; ++a) {
    for (Index b = a; b < rank; ++b) {
      products[a * rank + b] +=
          kernels::dot(vectors + a * kBlockStride, vectors + b * kBlockStride, count);
    }
  }
}

Meat row_meat(const Bread& bread, bool ill_conditioned) {
  return {ill_conditioned ? from_spreads(bread) : from_grams(bread)};
}

// With the middle factored as R'R, the new root is F R'.
CovarianceRoot sandwich(const Bread& bread, Meat meat, double correction, double prior_scale) {
  const CovarianceRoot& root = bread.root;
  const Index rank = root.rank;
  for (double& product : meat.products) product *= correction;
  for (Index at = 0; at < root.size(); ++at) {
    const double strength = prior_scale * bread.problem.l2[root.order().column(at)];
    if (strength > 0) add_outer(strength, root.row(at), root.row(at), rank, meat.products);
  }
  const TriangularFactor middle = TriangularFactor::cholesky(
      rank, [&](Index a, Index b) { return meat.products[a * rank + b]; },
      bread.problem.data.executor());
  CovarianceRoot result = root;
  Vector line(rank);
  for (Index a = 0; a < rank; ++a) {
    for (Index b = a; b < rank; ++b) line[b] = middle.root(a, b);
    for (Index at = 0; at < root.size(); ++at) {
      result.row(at)[a] = kernels::dot(root.row(at) + a, &line[a], rank - a);
    }
  }
  return result;
}

}  // namespace ogive::inference
