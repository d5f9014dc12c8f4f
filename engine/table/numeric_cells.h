// Columns that must hold numbers.
#pragma once

#include <ogive/table.h>

#include <optional>
#include <string>
#include <vector>

#include "engine/table/cells.h"
#include "engine/table/notation.h"

namespace ogive {

/// Throws an `InputError` at the first of `rows` whose level is unreadable, or is a date that
/// reads two ways. `may_be_category` adds that to the advice.
void check_readable(const Table& table, Index column, const Rows& rows, const LevelValues& read,
                    bool may_be_category);

/// The column as numbers, or as dates where `date_format` is set.
Cells numeric_cells(const Table& table, Index column, const Rows& rows,
                    const std::string& date_format = {});

/// Throws an `InputError` at the column's first infinity.
[[noreturn]] void fail_at_infinity(const Table& table, Index column, const Rows& rows);

struct NumberSummary {
  Index missing = 0;
  bool infinite = false;
  /// Over the cells that are present.
  double weight = 0;
  double weighted_sum = 0;

  void fields(auto& visit) { visit(missing, infinite, weight, weighted_sum); }
  void merge(const NumberSummary& later) {
    missing += later.missing;
    infinite = infinite || later.infinite;
    weight += later.weight;
    weighted_sum += later.weighted_sum;
  }
};

/// One pass over all of `columns`. Without `weights`, each row has weight 1.
std::vector<NumberSummary> summarize(const std::vector<const Cells*>& columns, const Rows& rows,
                                     const std::optional<Cells>& weights, const Executor& executor);

}  // namespace ogive
