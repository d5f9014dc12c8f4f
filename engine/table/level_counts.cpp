#include "engine/table/level_counts.h"

#include <numeric>

#include "engine/runtime/checksum.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {
namespace {

// The number of distinct levels is then known to within about 1%.
constexpr Index kMostListed = 1 << 15;

}  // namespace

bool LevelCounts::keeps(const std::string& level) const {
  return mask_ == 0 || (checksum(level) & mask_) == 0 || means_missing_number(trimmed(level));
}

void LevelCounts::thin(std::uint64_t mask) {
  mask_ = mask;
  positions_ = Dictionary();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    if (!keeps(levels_[i])) continue;
    positions_.add_copy(levels_[i]);
    std::swap(levels_[kept], levels_[i]);
    counts_[kept++] = counts_[i];
  }
  levels_.resize(kept);
  counts_.resize(kept);
}

void LevelCounts::add(const std::vector<std::string>& levels, const std::vector<Index>& counts) {
  if (positions_.size() != std::ssize(levels_)) thin(mask_);  // It was unpacked.
  rows_ = std::accumulate(counts.begin(), counts.end(), rows_);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (!keeps(levels[i])) continue;
    const std::int32_t position = positions_.add_copy(levels[i]);
    if (position == std::ssize(levels_)) {
      levels_.push_back(levels[i]);
      counts_.push_back(0);
    }
    counts_[position] += counts[i];
    constexpr std::uint64_t kWidestMask = std::uint64_t{1} << 40;
    if (may_thin_ && std::ssize(levels_) > kMostListed && mask_ < kWidestMask) thin(2 * mask_ + 1);
  }
}

void LevelCounts::merge(const LevelCounts& later) {
  if (later.mask_ > mask_) thin(later.mask_);
  const Index rows = rows_ + later.rows_;
  add(later.levels_, later.counts_);
  rows_ = rows;
}

CountedLevels LevelCounts::finish(std::string name) && {
  Column column = {.name = std::move(name), .is_text = true, .levels = std::move(levels_)};
  return {std::make_shared<Column>(std::move(column)), std::move(counts_), rows_,
          static_cast<Index>(mask_) + 1};
}

}  // namespace ogive
