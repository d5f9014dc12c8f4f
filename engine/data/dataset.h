// The engine's one operation: run a kernel on each shard, and merge the results in a fixed order.
#pragma once

#include <functional>
#include <memory>

#include "engine/data/shard.h"
#include "engine/runtime/buffer.h"
#include "engine/runtime/executor.h"
#include "engine/runtime/ordered_merge.h"

namespace ogive {

struct Reduction {
  /// Doubles in the result.
  Index size = 0;
  /// A rough cost on one core, from the data's shape alone. It sets the number of parts.
  double nanoseconds_per_row = 1;
  /// Folds a shard into `partial`, which starts as zeros. Runs on several threads at once.
  std::function<void(const Shard& shard, Span partial)> kernel = {};
  /// Must treat all zeros as "no rows".
  Merge merge = add_to;
};

/// Shows each shard of one part to a visitor.
using PartVisit = std::function<void(const ShardVisitor&)>;

/// Rows, and the executor that works on them, which must outlive this. Cheap to copy.
///
/// Where the executor has ranks, the source is this rank's share. The shape, `Shard::origin` and
/// reductions then cover all the shares, and every rank must make the same calls, constructors
/// included. For rows that concern one rank alone, pass `executor.alone()`.
class Dataset {
 public:
  Dataset(std::shared_ptr<const ShardSource> source, const Executor& executor);
  /// Borrows matrices in memory: see `memory_source`.
  Dataset(const RowData& data, const Executor& executor);
  /// Rows of which every rank holds the same copy.
  static Dataset replicated(const RowData& data, const Executor& executor);

  [[nodiscard]] const DataShape& shape() const { return shape_; }
  /// This rank's rows, and the number of its first among all.
  [[nodiscard]] Index own_rows() const { return own_rows_ / every_; }
  [[nodiscard]] Index first_row() const { return first_row_; }
  /// Null unless other ranks hold some of the rows.
  [[nodiscard]] Ranks* ranks() const { return ranks_; }
  [[nodiscard]] const Executor& executor() const { return *executor_; }

  [[nodiscard]] Vector reduce(const Reduction& reduction) const;
  /// The same over a given number of parts on each rank, for work whose result depends on the
  /// split.
  [[nodiscard]] Vector reduce(const Reduction& reduction, Index parts) const;
  /// The same for work that keeps state from one shard of a part to the next.
  [[nodiscard]] Vector reduce_parts(Index size, double nanoseconds_per_row, Index parts,
                                    const std::function<void(Span, const PartVisit&)>& work,
                                    const Merge& merge = add_to) const;
  /// For work that writes a result for each row.
  void for_each(double nanoseconds_per_row, const ShardVisitor& visitor) const;

  /// About one row in `every`, spread evenly in short runs, with no copy. Only these shards have
  /// `rows.picks`.
  [[nodiscard]] Dataset sample(Index every) const;
  /// The same rows in stripes of about `stripe_rows`, dealt to the parts in a seeded order, so that
  /// each part sees all stretches of the data.
  [[nodiscard]] Dataset dealt(Index stripe_rows, Index seed) const;
  /// The same rows with other matrices beside the features: `change` edits each shard.
  [[nodiscard]] Dataset with(std::function<void(Shard&)> change) const;

  /// Reads of the whole data so far, by this and everything derived from it.
  [[nodiscard]] double passes() const { return *passes_; }

 private:
  [[nodiscard]] Index parts_for(double nanoseconds_per_row, Index result_size) const;
  void join_shares();

  std::shared_ptr<const ShardSource> source_;
  /// What `source_` samples one row in `every_` of.
  std::shared_ptr<const ShardSource> whole_;
  Index every_ = 1;
  const Executor* executor_;
  DataShape shape_;
  Ranks* ranks_ = nullptr;
  Index own_rows_ = shape_.rows;
  Index first_row_ = 0;
  std::shared_ptr<double> passes_ = std::make_shared<double>(0);
};

}  // namespace ogive
