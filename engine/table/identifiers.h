// Columns that name rows instead of describing them.
#pragma once

#include <ogive/table.h>

#include <cstdint>
#include <vector>

#include "engine/table/cells.h"
#include "engine/table/level_counts.h"

namespace ogive {

enum class Oddity : std::uint8_t { none, identifier, free_text };

/// What some rows of a column of numbers show. In all of these, `head` is the whole table without
/// its cells.
class KeyEvidence {
 public:
  KeyEvidence() = default;
  KeyEvidence(const Table& head, Index column);

  /// The next `rows` rows.
  void add(const Cells& cells, Index rows);
  void merge(const KeyEvidence& later);
  void fields(auto& visit) {
    visit(rows_, first_, counts_up_, may_be_keys_, least_key_, keys_, first_keys_, hashes_, cut_);
  }

  /// `only_feature` says that the table has no other.
  [[nodiscard]] Oddity judge(const Table& head, Index column, bool only_feature);

 private:
  void add_key(double key);
  void keep_smallest();
  [[nodiscard]] double distinct_share();

  Index rows_ = 0;
  double first_ = 0;
  bool counts_up_ = true;
  /// Every number is whole and at least `least_key_`.
  bool may_be_keys_ = false;
  double least_key_ = 0;
  Index keys_ = 0;
  std::vector<double> first_keys_;
  /// The hashes of the keys, up to `cut_`. How many are distinct tells how many keys are.
  std::vector<std::uint64_t> hashes_;
  std::uint64_t cut_ = UINT64_MAX;
};

Oddity judge_text(const Table& head, Index column, const CountedLevels& counted);

}  // namespace ogive
