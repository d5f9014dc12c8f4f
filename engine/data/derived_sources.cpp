#include "engine/data/derived_sources.h"

#include <algorithm>
#include <numeric>

#include "engine/runtime/buffer.h"
#include "engine/runtime/random.h"

namespace ogive {
namespace {

// Takes one run of rows, at a seeded place, from each stretch of `every` runs.
class SampledSource final : public ShardSource {
 public:
  SampledSource(SharedSource whole, Index every) : whole_(std::move(whole)), every_(every) {}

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

  SharedSource whole_;
  Index every_;
};

class ChangedSource final : public ShardSource {
 public:
  ChangedSource(SharedSource original, std::function<void(Shard&)> change)
      : original_(std::move(original)), change_(std::move(change)) {}

  [[nodiscard]] DataShape shape() const override { return original_->shape(); }

  void visit(Index part, Index parts, const ShardVisitor& visitor) const override {
    original_->visit(part, parts, [&](Shard shard) {
      change_(shard);
      visitor(shard);
    });
  }

 private:
  SharedSource original_;
  std::function<void(Shard&)> change_;
};

class DealtSource final : public ShardSource {
 public:
  DealtSource(SharedSource original, Index stripes, Index seed)
      : original_(std::move(original)), order_(stripes) {
    std::iota(order_.begin(), order_.end(), 0);
    Random(seed).shuffle(order_);
  }

  [[nodiscard]] DataShape shape() const override { return original_->shape(); }

  void visit(Index part, Index parts, const ShardVisitor& visitor) const override {
    for (Index at = part; at < std::ssize(order_); at += parts) {
      original_->visit(order_[at], std::ssize(order_), visitor);
    }
  }

 private:
  SharedSource original_;
  std::vector<Index> order_;
};

}  // namespace

SharedSource sampled_source(SharedSource whole, Index every) {
  return std::make_shared<SampledSource>(std::move(whole), every);
}

SharedSource dealt_source(SharedSource original, Index stripes, Index seed) {
  return std::make_shared<DealtSource>(std::move(original), stripes, seed);
}

SharedSource changed_source(SharedSource original, std::function<void(Shard&)> change) {
  return std::make_shared<ChangedSource>(std::move(original), std::move(change));
}

}  // namespace ogive
