// The sum, modulo 2^64, of a hash of each value that is not zero with its row and column. A sum
// has no order, so threads and ranks do not change it.
#include "engine/workflow/fingerprint.h"

#include <bit>
#include <cmath>

#include "engine/data/dataset.h"
#include "engine/runtime/random.h"

namespace ogive {
namespace {

std::uint64_t hash_of(Index row, Index column, double value) {
  if (value == 0) return 0;
  const Index bits = std::isnan(value) ? -1 : std::bit_cast<Index>(value);
  // Each step is one to one, so no change of a single value goes unseen.
  return Random(bits, static_cast<Index>(Random(row, column)()))();
}

void add_hash(Span total, std::uint64_t hash) {
  total[0] = std::bit_cast<double>(std::bit_cast<std::uint64_t>(total[0]) + hash);
}

// For each indicator of a missing number, the mean that stands in the column before it; else 0.
Vector stand_ins(const Encoder& encoder) {
  Vector means(encoder.width());
  for (const TermBlock& block : encoder.blocks()) {
    if (block.kind == ColumnKind::number && block.source >= 0 && block.count == 2) {
      means[block.first + 1] = encoder.encoding().columns[block.source].mean;
    }
  }
  return means;
}

}  // namespace

std::uint64_t fingerprint(const TrainingData& data, const RuntimeOptions& runtime) {
  const Executor executor(runtime);
  const Dataset rows({data.rows.x, data.rows.y, data.rows.weights, data.rows.offsets}, executor);
  const Vector means = stand_ins(data.encoder);
  const auto kernel = [&](const Shard& shard, Span total) {
    std::uint64_t sum = 0;
    kernels::for_each_entry(shard.features, shard.rows, [&](Index at, Index column, double value) {
      const Index row = shard.origin + shard.rows[at];
      sum += hash_of(row, column, value);
      // A mean's last bits depend on the shares, so it is taken out again.
      if (value != 0) sum -= hash_of(row, column - 1, means[column]);
    });
    Index kind = 0;
    for (const MatrixView& matrix : {shard.targets, shard.weights, shard.offsets}) {
      --kind;
      for (Index column = 0; column < matrix.columns; ++column) {
        for (Index at = 0; at < shard.rows.count; ++at) {
          sum += hash_of(shard.origin + shard.rows[at], kind - 3 * column,
                         kernels::element(matrix, shard.rows[at], column));
        }
      }
    }
    add_hash(total, sum);
  };
  const auto merge = [](Span earlier, ConstSpan later) {
    add_hash(earlier, std::bit_cast<std::uint64_t>(later[0]));
  };
  const DataShape& shape = rows.shape();
  const Vector total = rows.reduce({1, 3 * (1 + shape.entries_per_row()), kernel, merge});
  return std::bit_cast<std::uint64_t>(total[0]) + hash_of(shape.rows, shape.columns, 1);
}

}  // namespace ogive
