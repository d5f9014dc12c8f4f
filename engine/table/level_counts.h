// How often each level of a column occurs, over any number of pieces.
#pragma once

#include <ogive/table.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/table/dictionary.h"

namespace ogive {

struct CountedLevels {
  /// Its name and levels; its cells are not to be read.
  std::shared_ptr<const Column> column = {};
  std::vector<Index> counts = {};
  /// The sum of all levels' counts, also of those that are not listed.
  Index rows = 0;
  /// Each listed level stands for this many. See `LevelCounts`.
  Index thinning = 1;
};

/// An identifier has a level for each row. So that memory need not grow with it, a count that
/// `may_thin` keeps only the levels whose hash ends in some zeros, with as many zeros as it takes.
/// Their counts are exact, and the outcome does not depend on where pieces end.
/// Spellings of a missing cell are always kept.
class LevelCounts {
 public:
  LevelCounts() = default;
  explicit LevelCounts(bool may_thin) : may_thin_(may_thin) {}

  void add(const std::vector<std::string>& levels, const std::vector<Index>& counts);
  void merge(const LevelCounts& later);
  void fields(auto& visit) { visit(may_thin_, mask_, rows_, levels_, counts_); }

  [[nodiscard]] CountedLevels finish(std::string name) &&;

 private:
  [[nodiscard]] bool keeps(const std::string& level) const;
  void thin(std::uint64_t mask);

  bool may_thin_ = false;
  std::uint64_t mask_ = 0;
  Index rows_ = 0;
  /// In the order of first appearance.
  std::vector<std::string> levels_;
  std::vector<Index> counts_;
  Dictionary positions_;
};

}  // namespace ogive
