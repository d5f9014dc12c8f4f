// Sums of gradients by cluster. Clusters are any numbers, in any order, so they are found first.
#include <fmt/core.h>
#include <ogive/errors.h>

#include <cmath>
#include <iterator>

#include "engine/models/inference/row_access.h"
#include "engine/models/inference/sandwich.h"
#include "engine/objectives/regression/costs.h"

namespace ogive::inference {
namespace {

using kernels::Block;
using kernels::kBlockStride;

// Doubles of sums in one partial result: 32 MB. More clusters than fit take further passes.
constexpr Index kMostSums = 1 << 22;
// New clusters are sorted into the known ones this many at a time.
constexpr std::size_t kWaitingClusters = 1 << 15;
constexpr double kSearchNanoseconds = 30;

// A set is its count, then its members in rising order. It keeps the least that it has room for.
ConstSpan members(ConstSpan set) { return set.subspan(1, static_cast<std::size_t>(set[0])); }

void unite(Span set, ConstSpan sorted) {
  Vector all;
  std::ranges::set_union(members(set), sorted, std::back_inserter(all));
  all.resize(std::min(all.size(), set.size() - 1));
  set[0] = static_cast<double>(all.size());
  std::ranges::copy(all, set.begin() + 1);
}

double cluster_of(const Shard& shard, Index row) {
  const double cluster = kernels::element(shard.clusters, row);
  if (std::isfinite(cluster)) return cluster;
  throw InputError(fmt::format("the cluster in row {} (counted from 0) is {}; it must be finite",
                               shard.origin + row, cluster));
}

Vector next_clusters(const Dataset& data, double after, Index most) {
  const auto kernel = [&](const Shard& shard, Span set) {
    Vector waiting;
    const auto flush = [&] {
      std::ranges::sort(waiting);
      waiting.erase(std::unique(waiting.begin(), waiting.end()), waiting.end());
      unite(set, std::exchange(waiting, {}));
    };
    double last = after;
    for (Index position = 0; position < shard.rows.count; ++position) {
      if (row_weight(shard, shard.rows[position]) == 0) continue;
      const double cluster = cluster_of(shard, shard.rows[position]);
      if (cluster == std::exchange(last, cluster) || cluster <= after) continue;
      if (set[0] == static_cast<double>(most) && cluster >= set.back()) continue;
      if (!std::ranges::binary_search(members(set), cluster)) waiting.push_back(cluster);
      if (waiting.size() >= std::min(kWaitingClusters, 64 + members(set).size())) flush();
    }
    flush();
  };
  const auto merge = [](Span earlier, ConstSpan later) { unite(earlier, members(later)); };
  const Vector set = data.reduce({most + 1, kSearchNanoseconds, kernel, merge});
  return {members(set).begin(), members(set).end()};
}

// A row for each cluster, in `FactorOrder`.
Vector cluster_sums(const Bread& bread, ConstSpan clusters) {
  const Problem& problem = bread.problem;
  const FactorOrder order = bread.root.order();
  const Index size = bread.root.size();
  const double* const centre = problem.centres();
  const auto kernel = [&](Shard shard, Span partial) {
    // Where the clusters take several passes, each scores only its own rows.
    Buffer<Index> picks;
    for (Index position = 0; position < shard.rows.count; ++position) {
      const double cluster = kernels::element(shard.clusters, shard.rows[position]);
      if (cluster >= clusters.front() && cluster <= clusters.back())
        picks.push_back(shard.rows[position]);
    }
    if (std::ssize(picks) < shard.rows.count) shard.rows = {0, std::ssize(picks), picks.data()};
    const auto add = [&](const Block& block) {
      for (Index row = 0; row < block.rows.count; ++row) {
        const double cluster = kernels::element(shard.clusters, block.rows[row]);
        const Index slot = std::ranges::lower_bound(clusters, cluster) - clusters.begin();
        for (Index k = 0; k < bread.root.outputs; ++k) {
          const double slope = block.factors[(bread.first_output + k) * kBlockStride + row];
          double* const sums = &partial[slot * size + k * order.width()];
          sums[0] += slope;
          kernels::for_each_entry(
              shard.features, block.rows.part(row, 1), [&](Index, Index column, double value) {
                sums[column + 1] += slope * (centre != nullptr ? value - centre[column] : value);
              });
        }
      }
    };
    for_each_slope(problem, problem.scoring(shard, bread.parameters), shard, add);
  };
  const double cost = kSearchNanoseconds + 3 * regression::Costs(problem).row();
  return problem.data.reduce({std::ssize(clusters) * size, cost, kernel});
}

Vector products_of(const Bread& bread, ConstSpan sums) {
  const CovarianceRoot& root = bread.root;
  const Index size = root.size();
  Vector weights((size + 1) * root.rank);
  for (Index at = 0; at < size; ++at) {
    for (Index part = 0; part < root.rank; ++part) weights[part * size + at] = root.row(at)[part];
  }
  const auto kernel = [&](const Shard& shard, Span partial) {
    const kernels::Sweep job{.features = shard.features,
                             .scores = {root.rank, size},
                             .weights = weights.data(),
                             .intercepts = weights.data() + size * root.rank};
    regression::run_sweep(job, shard, [&](const Block& block) {
      add_products(block.scores, root.rank, block.rows.count, partial);
    });
  };
  const Dataset rows({MatrixView::row_major(sums.data(), std::ssize(sums) / size, size)},
                     bread.problem.data.executor().alone());
  return rows.reduce({root.rank * root.rank, 0.1 * static_cast<double>(size * size), kernel});
}

}  // namespace

Meat cluster_meat(const Bread& bread) {
  const Dataset& data = bread.problem.data;
  const Index most = std::clamp<Index>(kMostSums / bread.root.size(), 1, data.shape().rows);
  Meat meat{Vector(bread.root.rank * bread.root.rank)};
  for (double after = -kInfinity;;) {
    const Vector clusters = next_clusters(data, after, most);
    if (clusters.empty()) return meat;
    add_to(meat.products, products_of(bread, cluster_sums(bread, clusters)));
    meat.clusters += std::ssize(clusters);
    if (std::ssize(clusters) < most) return meat;
    after = clusters.back();
  }
}

}  // namespace ogive::inference
