// Shards cover the rows, and a caller's sparse matrix is checked before a kernel trusts it.
#include "engine/data/dataset.h"

#include <gmock/gmock.h>
#include <ogive/errors.h>

#include <numeric>

namespace ogive {
namespace {

Vector visits(const Dataset& data, Index rows, Index parts) {
  const auto kernel = [](const Shard& shard, Span counts) {
    for (Index at = 0; at < shard.rows.count; ++at) ++counts[shard.origin + shard.rows[at]];
  };
  return data.reduce({rows, 1, kernel}, parts);
}

TEST(Dataset, EveryRowIsVisitedOnceAndASampleIsTheSameInAnyParts) {
  const Executor executor;
  for (const Index rows : {1, 7, 5003}) {
    const Vector values(rows);
    const Dataset data({values}, executor);
    const Vector sampled = visits(data.sample(2).sample(3), rows, 1);
    EXPECT_NEAR(std::accumulate(sampled.begin(), sampled.end(), 0.0), static_cast<double>(rows) / 6,
                16);
    for (const Index parts : {1, 2, 13}) {
      EXPECT_EQ(visits(data, rows, parts), Vector(rows, 1));
      EXPECT_EQ(visits(data.dealt(10, parts), rows, parts), Vector(rows, 1));
      EXPECT_EQ(visits(data.sample(6), rows, parts), sampled);
    }
  }
}

TEST(Dataset, SparseColumnsAndRepeatedIndicesReadAsTheyShould) {
  const Executor executor;
  const Vector values = {1, 2, 4, 8};
  const std::vector<int> indices = {1, 0, 1, 0};
  const std::vector<int> starts = {0, 3, 4};
  const auto densified = [&](Layout layout) {
    const Dataset data(
        {MatrixView::sparse(values.data(), indices.data(), starts.data(), 2, 2, layout)}, executor);
    return data.reduce({4, 1, [](const Shard& shard, Span cells) {
                          kernels::for_each_entry(shard.features, shard.rows,
                                                  [&](Index at, Index column, double value) {
                                                    cells[2 * shard.rows[at] + column] = value;
                                                  });
                        }});
  };
  EXPECT_EQ(densified(Layout::sparse_rows), (Vector{2, 5, 8, 0}));
  EXPECT_EQ(densified(Layout::sparse_columns), (Vector{2, 8, 5, 0}));
}

TEST(Dataset, ABrokenSparseMatrixIsRefused) {
  const Executor executor;
  const Vector values = {1, 1, 1};
  const auto make = [&](const std::vector<int>& indices, const std::vector<int>& starts) {
    return Dataset({MatrixView::sparse(values.data(), indices.data(), starts.data(), 2, 3)},
                   executor);
  };
  EXPECT_EQ(make({0, 2, 1}, {0, 2, 3}).shape().entries, 3);
  EXPECT_THROW(make({0, 3, 1}, {0, 2, 3}), InputError);
  EXPECT_THROW(make({0, 2, -1}, {0, 2, 3}), InputError);
  EXPECT_THROW(make({0, 2, 1}, {0, 3, 2}), InputError);
}

}  // namespace
}  // namespace ogive
