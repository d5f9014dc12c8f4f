#include "engine/data/dataset.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/data/derived_sources.h"
#include "engine/data/memory_source.h"
#include "engine/data/share.h"

namespace ogive {
namespace {

// A part pays about a microsecond to start and merge.
constexpr double kLeastPartNanoseconds = 25e3;
// Bounds the wait for cancellation, and leaves large machines enough parts to share.
constexpr double kMostParts = 1 << 16;
// Zeroing and merging a result takes about 0.5 ns a number; this keeps that near 3% of a part.
constexpr double kPartNanosecondsPerResult = 16;

}  // namespace

Dataset::Dataset(std::shared_ptr<const ShardSource> source, const Executor& executor)
    : source_(std::move(source)), whole_(source_), executor_(&executor), shape_(source_->shape()) {
  if (executor.ranks() != nullptr) join_shares();
}

Dataset::Dataset(const RowData& data, const Executor& executor)
    : Dataset(memory_source(data, executor), executor) {}

Dataset Dataset::replicated(const RowData& data, const Executor& executor) {
  Dataset result(data, executor.alone());
  result.executor_ = &executor;
  return result;
}

void Dataset::join_shares() {
  ranks_ = executor_->ranks();
  const JoinedSource share = join_sources(source_, Peers(ranks_));
  source_ = whole_ = share.source;
  shape_ = source_->shape();
  first_row_ = share.first_row;
}

// A power of two, which shares out evenly. It grows as the root of the work, so that both the
// number of parts and their length rise with it.
Index Dataset::parts_for(double nanoseconds_per_row, Index result_size) const {
  const auto rows = static_cast<double>(own_rows());
  const double total = nanoseconds_per_row * rows;
  const double by_result =
      total / (kPartNanosecondsPerResult * static_cast<double>(result_size + 1));
  // Where the result is as large as the work, two parts still beat one.
  const double affordable = std::max(by_result, by_result > 0.2 ? 2.0 : 1.0);
  const double parts = std::min(
      {total / kLeastPartNanoseconds, 2 * std::sqrt(total / 1e3), affordable, rows, kMostParts});
  return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(std::max(parts, 1.0))));
}

Vector Dataset::reduce(const Reduction& reduction) const {
  return reduce(reduction, parts_for(reduction.nanoseconds_per_row, reduction.size));
}

Vector Dataset::reduce(const Reduction& reduction, Index parts) const {
  const auto work = [&](Span partial, const PartVisit& visit) {
    visit([&](const Shard& shard) { reduction.kernel(shard, partial); });
  };
  return reduce_parts(reduction.size, reduction.nanoseconds_per_row, parts, work, reduction.merge);
}

Vector Dataset::reduce_parts(Index size, double nanoseconds_per_row, Index parts,
                             const std::function<void(Span, const PartVisit&)>& work,
                             const Merge& merge) const {
  *passes_ += 1 / static_cast<double>(every_);
  const auto fill = [&](Index part, Span partial) {
    work(partial, [this, part, parts](const ShardVisitor& visitor) {
      source_->visit(part, parts, visitor);
    });
  };
  const auto own_result = [&] {
    return ordered_merge(ranks_ != nullptr ? executor_->alone() : *executor_, parts,
                         nanoseconds_per_row * static_cast<double>(own_rows()), size, fill, merge);
  };
  return Peers(ranks_).merge_results(own_result, merge);
}

void Dataset::for_each(double nanoseconds_per_row, const ShardVisitor& visitor) const {
  *passes_ += 1 / static_cast<double>(every_);
  // Each visit sets up room for a block of rows, which is large where rows are costly, as with many
  // classes. So a few rows are not cut into hundreds of parts.
  constexpr Index kEnough = 32;
  const Index parts =
      std::min(parts_for(nanoseconds_per_row, 0), std::max(own_rows() / kEnough, kEnough));
  Peers(ranks_).merge_results([&] {
    executor_->alone().for_each(parts, nanoseconds_per_row * static_cast<double>(own_rows()),
                                [&](Index part) { source_->visit(part, parts, visitor); });
    return Vector();
  });
}

Dataset Dataset::sample(Index every) const {
  if (every <= 1) return *this;
  Dataset result = *this;
  result.every_ *= every;
  result.source_ = sampled_source(whole_, result.every_);
  result.shape_ = result.source_->shape();
  return result;
}

Dataset Dataset::dealt(Index stripe_rows, Index seed) const {
  Dataset result = *this;
  result.source_ = dealt_source(source_, std::max<Index>(own_rows() / stripe_rows, 1), seed);
  return result;
}

Dataset Dataset::with(std::function<void(Shard&)> change) const {
  Dataset result = *this;
  result.source_ = changed_source(source_, change);
  result.whole_ = changed_source(whole_, std::move(change));
  return result;
}

}  // namespace ogive
