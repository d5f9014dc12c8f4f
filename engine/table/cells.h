// Reading any column as float64, a block of rows at a time.
#pragma once

#include <ogive/table.h>

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/runtime/executor.h"

namespace ogive {

/// Enough rows to spread a call's cost, and few enough that a row-major block stays in cache.
constexpr Index kBlockRows = 128;

/// The rows of a table that are used.
struct Rows {
  Index count = 0;
  /// Empty where all are.
  std::vector<Index> kept = {};

  [[nodiscard]] Index source(Index row) const { return kept.empty() ? row : kept[row]; }
};

/// A column's numbers, or what its levels stand for.
class Cells {
 public:
  /// Numbers as they are; text as positions in `Column::levels`. A missing cell is NaN.
  explicit Cells(const Column& column);
  /// Level i of a text column reads as `meanings[i]`.
  Cells(const Column& column, std::vector<double> meanings);

  /// Writes up to `kBlockRows` values.
  void read(const Rows& rows, Index first, Index count, double* out) const;

  /// Calls `visit(row, value)` for each row in order.
  template <class Visit>
  void for_each(const Rows& rows, const Visit& visit) const {
    std::array<double, kBlockRows> block;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (Index first = 0; first < rows.count; first += kBlockRows) {
      const Index count = std::min(kBlockRows, rows.count - first);
      read(rows, first, count, block.data());
      for (Index i = 0; i < count; ++i) visit(first + i, block[i]);
    }
  }

  /// The table row of the first value that passes `test`.
  [[nodiscard]] std::optional<Index> find(const Rows& rows,
                                          const std::function<bool(double)>& test) const;

 private:
  MatrixView values_;
  Index levels_;
  bool is_text_;
  std::optional<std::vector<double>> meanings_;
};

/// The shortest text that reads as `value`.
std::string spelling_of(double value, char decimal);

/// Any column as text: numbers become levels in their shortest spelling.
class TextColumn {
 public:
  explicit TextColumn(const Column& column, char decimal = '.');

  const Column& operator*() const { return made_ ? made_->column : *source_; }
  const Column* operator->() const { return &**this; }

 private:
  struct Made {
    Column column;
    std::vector<std::int32_t> codes;
  };
  const Column* source_;
  std::shared_ptr<Made> made_;
};

/// How many of `rows` hold each level of a text column.
std::vector<Index> count_levels(const Column& column, const Rows& rows);

/// The first table row that holds `level`.
Index row_of_level(const Column& column, const Rows& rows, Index level);

/// Runs of rows for parallel work, fixed by the shape alone.
class RowParts {
 public:
  RowParts(Index rows, Index columns);

  [[nodiscard]] Index count() const { return (rows_ + part_rows_ - 1) / part_rows_; }
  /// Calls `task(part, first row, rows)` for each block; a part's blocks come in order.
  void for_each_block(const Executor& executor,
                      const std::function<void(Index, Index, Index)>& task) const;

 private:
  Index rows_;
  Index columns_;
  Index part_rows_;
};

/// Throws an `InputError` unless each column has the table's number of rows.
void check_shape(const Table& table);

}  // namespace ogive
