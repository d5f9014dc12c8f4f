// Columns that must hold numbers.
#pragma once

#include <ogive/table.h>

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "engine/models/columns.h"
#include "engine/table/cells.h"
#include "engine/table/notation.h"

namespace ogive {

/// No model takes such a number. A table can say where it is, which a fit cannot.
inline bool is_out_of_range(double value) { return std::abs(value) > kLargestFeature; }

/// Throws an `InputError` at the first of `rows` whose level is unreadable, or is a date that
/// reads two ways. `may_be_category` adds that to the advice.
void check_readable(const Table& table, Index column, const Rows& rows, const LevelValues& read,
                    bool may_be_category);

/// The column as numbers, or as dates where `date_format` is set.
Cells numeric_cells(const Table& table, Index column, const Rows& rows,
                    const std::string& date_format = {});

/// Throws an `InputError` at the first of the column's `cells` that is out of range.
[[noreturn]] void fail_out_of_range(const Table& table, Index column, const Cells& cells,
                                    const Rows& rows);

struct NumberSummary {
  Index missing = 0;
  bool out_of_range = false;
  /// Over the cells that are present.
  double weight = 0;
  double weighted_sum = 0;

  void fields(auto& visit) { visit(missing, out_of_range, weight, weighted_sum); }
  void merge(const NumberSummary& later) {
    missing += later.missing;
    out_of_range = out_of_range || later.out_of_range;
    weight += later.weight;
    weighted_sum += later.weighted_sum;
  }
};

/// One pass over all of `columns`. Without `weights`, each row has weight 1.
std::vector<NumberSummary> summarize(const std::vector<const Cells*>& columns, const Rows& rows,
                                     const std::optional<Cells>& weights, const Executor& executor);

}  // namespace ogive
