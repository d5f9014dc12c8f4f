#include <fmt/core.h>

#include <cmath>

#include "engine/io/readers.h"
#include "engine/table/cells.h"
#include "engine/table/formatted_number.h"
#include "engine/table/numbers.h"

namespace ogive {
namespace {

// A spreadsheet has no more rows, so larger tables are spared the search.
constexpr Index kMostSheetRows = 1 << 20;
// Fewer small counts may add up to the last by chance.
constexpr Index kFewestTerms = 10;
// A spreadsheet exports its numbers rounded, as it shows them.
constexpr double kSumTolerance = 1e-3;

// 1 if the last cell is the sum of those above, -1 if it is like them, and 0 if it is empty or a
// word of its own, such as Summe.
int vote_for_sums(const Column& column, char decimal) {
  const Cells cells(column);
  const Rows above = {column.values.rows - 1};
  const auto value_of = [&](double cell) {
    if (!column.is_text || std::isnan(cell)) return cell;
    const auto number = formatted_number(column.levels[static_cast<Index>(cell)], decimal);
    return number ? number->value : kMissing;
  };
  double last = 0;
  cells.read({column.values.rows}, above.count, 1, &last);
  if (std::isnan(last) || (column.is_text && column.levels[static_cast<Index>(last)].empty())) {
    return 0;
  }
  const double total = value_of(last);
  if (std::isnan(total)) {
    return cells.find(above, [&](double cell) { return cell == last; }) ? -1 : 0;
  }
  double sum = 0;
  Index terms = 0;
  // In ordinary data, one of the first cells ends this.
  const auto too_large = cells.find(above, [&](double cell) {
    const double value = value_of(cell);
    if (std::isnan(value)) return false;
    sum += value;
    terms += value != 0 ? 1 : 0;
    return 2 * std::abs(value) >= std::abs(total);
  });
  const bool adds_up = std::abs(sum - total) <= kSumTolerance * std::abs(total);
  return !too_large && terms >= kFewestTerms && adds_up ? 1 : -1;
}

}  // namespace

void drop_row_of_sums(Table& table) {
  if (table.rows <= kFewestTerms || table.rows > kMostSheetRows || table.columns.size() < 2) return;
  Index votes = 0;
  Index left = std::ssize(table.columns);
  for (const Column& column : table.columns) {
    votes += vote_for_sums(column, table.decimal_mark);
    if (votes + --left <= 0) return;
  }
  --table.rows;
  for (Column& column : table.columns) column.values.rows = table.rows;
  table.notes.push_back(fmt::format("{}: skipped the last row, which is the sum of those above",
                                    table.locate(table.rows)));
}

}  // namespace ogive
