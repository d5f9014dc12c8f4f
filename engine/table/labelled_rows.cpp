#include "engine/table/labelled_rows.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <cmath>

#include "engine/table/numeric_cells.h"
#include "engine/table/wording.h"

namespace ogive {

Rows labelled_rows(const Table& table, const std::vector<Cells>& labels,
                   std::optional<Index> weight, Notes& notes) {
  Rows rows = {table.rows};
  if (table.rows == 0) throw InputError(fmt::format("{} has no rows of data", name_of(table)));
  std::vector<bool> skipped(table.rows);
  const auto count_skipped = [&] { return std::count(skipped.begin(), skipped.end(), true); };
  Index unlabelled = 0;
  for (const Cells& label : labels) {
    label.for_each(rows, [&](Index row, double value) {
      if (!std::isnan(value) || skipped[row]) return;
      skipped[row] = true;
      ++unlabelled;
    });
  }
  if (unlabelled > 0) {
    const Index first = std::find(skipped.begin(), skipped.end(), true) - skipped.begin();
    notes.push_back(fmt::format("skipped {} without a label, the first at {}",
                                count_of(unlabelled, "row"), table.locate(first)));
  }
  Index weightless = 0;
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
    weightless = count_skipped() - unlabelled;
  }
  if (weightless > 0)
    notes.push_back(fmt::format("skipped {} of weight 0", count_of(weightless, "row")));

  rows.count -= unlabelled + weightless;
  if (rows.count == 0) {
    throw InputError(fmt::format("{} has no row with a label{}", name_of(table),
                                 weightless > 0 ? " and a weight above 0" : ""));
  }
  for (Index row = 0; rows.count < table.rows && row < table.rows; ++row) {
    if (!skipped[row]) rows.kept.push_back(row);
  }
  return rows;
}

}  // namespace ogive
