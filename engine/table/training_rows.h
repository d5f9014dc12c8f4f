// The rows that an encoding is learnt from, wherever they are. Learning is a few passes over them,
// each of which finds something in a piece that merges with what the other pieces and ranks find.
#pragma once

#include <ogive/encoder.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/table/cells.h"
#include "engine/table/column_roles.h"
#include "engine/table/labelled_rows.h"
#include "engine/table/level_counts.h"
#include "engine/table/survey.h"

namespace ogive {

/// How to count a column's levels.
enum class Counting : std::uint8_t {
  none,
  thinned,  ///< Where there are very many, in more than one piece.
  exact,
  buckets,  ///< See `buckets_of`.
};

class TrainingRows {
 public:
  /// `rows` are those of `piece` that have a label and some weight.
  using Visit = std::function<void(const Table& piece, const Rows& rows)>;

  /// Throws `InputError` if there is no row to learn from.
  TrainingRows(const Pieces& pieces, const Roles& given, const EncodingOptions& how);

  /// This rank's pieces.
  void for_each(const Visit& visit) const;
  /// For a fault that merged results show: `check` throws in the piece that has it.
  [[noreturn]] void fail_where(const Visit& check) const;
  /// One result for each column.
  [[nodiscard]] std::vector<CountedLevels> count_levels(const std::vector<Counting>& wanted) const;

  [[nodiscard]] const Table& head() const { return survey_.head; }
  [[nodiscard]] Index count() const { return skipped_.kept(); }
  /// Whether one table in memory holds all the rows.
  [[nodiscard]] bool is_whole() const { return pieces_.only() != nullptr && peers.size() == 1; }

  const EncodingOptions& options;
  const Executor executor;
  const Peers peers;
  /// 0 for none.
  const Index hash_bits;

 private:
  [[nodiscard]] Rows rows_of(const Table& piece, SkippedRows& skipped) const;
  void add_levels(const Table& piece, const Rows& rows, Index column, Counting how,
                  LevelCounts& total) const;

  const Pieces& pieces_;
  Survey survey_;

 public:
  const ColumnRoles roles;

 private:
  bool classifies_;
  /// The label's spellings of a missing cell, which depend on all its other levels.
  std::vector<std::string> missing_labels_;
  SkippedRows skipped_;
  /// Where the table is whole.
  std::optional<Rows> whole_rows_;
  std::shared_ptr<const TextColumn> whole_label_;
};

}  // namespace ogive
