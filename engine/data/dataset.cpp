#include "engine/data/dataset.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/data/memory_source.h"
#include "engine/runtime/random.h"

namespace ogive {
namespace {

// A part pays about a microsecond to start and merge.
constexpr double kLeastPartNanoseconds = 25e3;
// Bounds the wait for cancellation, and leaves large machines enough parts to share.
constexpr double kMostParts = 1 << 16;
// Zeroing and merging a result takes about 0.5 ns a number; this keeps that near 3% of a part.
constexpr double kPartNanosecondsPerResult = 16;

// Takes one run of rows, at a seeded place, from each stretch of `every` runs.
class SampledSource final : public ShardSource {
 public:
  SampledSource(std::shared_ptr<const ShardSource> whole, Index every)
      : whole_(std::move(whole)), every_(every) {}

  [[nodiscard]] DataShape shape() const override {
    DataShape shape = whole_->shape();
    shape.rows /= every_;
    shape.entries /= every_;
    return shape;
  }

  void visit(Index part, Index parts, const ShardVisitor& visitor) const override {
    whole_->visit(part, parts, [&](const Shard& shard) {
      const Index begin = shard.origin + shard.rows.first;
      const Index end = begin + shard.rows.count;
      const Index stretch = kRunRows * every_;
      Buffer<Index> picks;
      picks.reserve(shard.rows.count / every_ + 2 * kRunRows);
      for (Index number = begin / stretch; number * stretch < end; ++number) {
        const Index run = number * stretch + Random(every_, number).below(every_) * kRunRows;
        for (Index row = std::max(run, begin); row < std::min(run + kRunRows, end); ++row) {
          picks.push_back(row - shard.origin);
        }
      }
      if (!picks.empty()) visitor({shard, {0, std::ssize(picks), picks.data()}, shard.origin});
    });
  }

 private:
  // Whole cache lines even of column-major float32.
  static constexpr Index kRunRows = 16;

  std::shared_ptr<const ShardSource> whole_;
  Index every_;
};

class ChangedSource final : public ShardSource {
 public:
  ChangedSource(std::shared_ptr<const ShardSource> original, std::function<void(Shard&)> change)
      : original_(std::move(original)), change_(std::move(change)) {}

  [[nodiscard]] DataShape shape() const override { return original_->shape(); }

  void visit(Index part, Index parts, const ShardVisitor& visitor) const override {
    original_->visit(part, parts, [&](Shard shard) {
      change_(shard);
      visitor(shard);
    });
  }

 private:
  std::shared_ptr<const ShardSource> original_;
  std::function<void(Shard&)> change_;
};

}  // namespace

Dataset::Dataset(std::shared_ptr<const ShardSource> source, const Executor& executor)
    : source_(std::move(source)), executor_(&executor), shape_(source_->shape()) {}

Dataset::Dataset(const RowData& data, const Executor& executor)
    : Dataset(memory_source(data, executor), executor) {}

// A power of two, which shares out evenly. It grows as the root of the work, so that both the
// number of parts and their length rise with it.
Index Dataset::parts_for(double nanoseconds_per_row, Index result_size) const {
  const auto rows = static_cast<double>(shape_.rows);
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
  *passes_ += share_;
  return ordered_merge(
      *executor_, parts, reduction.nanoseconds_per_row * static_cast<double>(shape_.rows),
      reduction.size,
      [&](Index part, Span partial) {
        source_->visit(part, parts, [&](const Shard& shard) { reduction.kernel(shard, partial); });
      },
      reduction.merge);
}

void Dataset::for_each(double nanoseconds_per_row, const ShardVisitor& visitor) const {
  *passes_ += share_;
  const Index parts = parts_for(nanoseconds_per_row, 0);
  executor_->for_each(parts, nanoseconds_per_row * static_cast<double>(shape_.rows),
                      [&](Index part) { source_->visit(part, parts, visitor); });
}

Dataset Dataset::sample(Index every) const {
  if (every <= 1) return *this;
  Dataset result = *this;
  result.source_ = std::make_shared<SampledSource>(source_, every);
  result.shape_ = result.source_->shape();
  result.share_ = share_ / static_cast<double>(every);
  return result;
}

Dataset Dataset::with(std::function<void(Shard&)> change) const {
  Dataset result = *this;
  result.source_ = std::make_shared<ChangedSource>(source_, std::move(change));
  return result;
}

}  // namespace ogive
