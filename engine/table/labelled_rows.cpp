#include "engine/table/labelled_rows.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <cmath>

#include "engine/table/numeric_cells.h"
#include "engine/table/wording.h"

namespace ogive {

void SkippedRows::merge(const SkippedRows& later) {
  if (unlabelled == 0) first_unlabelled = later.first_unlabelled;
  rows += later.rows;
  unlabelled += later.unlabelled;
  weightless += later.weightless;
}

void SkippedRows::require_some(const std::string& table) const {
  if (rows == 0) throw InputError(fmt::format("{} has no rows of data", table));
  if (kept() > 0) return;
  throw InputError(fmt::format("{} has no row with a label{}", table,
                               weightless > 0 ? " and a weight above 0" : ""));
}

void SkippedRows::add_notes(Notes& notes) const {
  if (unlabelled > 0) {
    notes.push_back(fmt::format("skipped {} without a label, the first at {}",
                                count_of(unlabelled, "row"), first_unlabelled));
  }
  if (weightless > 0)
    notes.push_back(fmt::format("skipped {} of weight 0", count_of(weightless, "row")));
}

Rows labelled_rows(const Table& table, const std::vector<Cells>& labels,
                   std::optional<Index> weight, SkippedRows& total) {
  Rows rows = {table.rows};
  std::vector<bool> skipped(table.rows);
  const auto count_skipped = [&] { return std::count(skipped.begin(), skipped.end(), true); };
  SkippedRows own = {table.rows};
  for (const Cells& label : labels) {
    label.for_each(rows, [&](Index row, double value) {
      if (!std::isnan(value) || skipped[row]) return;
      skipped[row] = true;
      ++own.unlabelled;
    });
  }
  if (own.unlabelled > 0) {
    own.first_unlabelled =
        table.locate(std::find(skipped.begin(), skipped.end(), true) - skipped.begin());
  }
  if (weight) {
    numeric_cells(table, *weight, rows).for_each(rows, [&](Index row, double value) {
      if (skipped[row]) return;
      if (std::isnan(value)) fail_at(table, row, *weight, "the weight is missing");
      if (value < 0 || std::isinf(value)) {
        fail_at(table, row, *weight,
                fmt::format("the weight is {}; it must be finite and not negative", value));
      }
      skipped[row] = value == 0;
    });
    own.weightless = count_skipped() - own.unlabelled;
  }
  total.merge(own);
  rows.count = own.kept();
  for (Index row = 0; rows.count < table.rows && row < table.rows; ++row) {
    if (!skipped[row]) rows.kept.push_back(row);
  }
  return rows;
}

}  // namespace ogive
