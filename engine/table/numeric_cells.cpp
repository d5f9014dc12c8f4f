#include "engine/table/numeric_cells.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/table/formatted_number.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

using Block = std::array<double, kBlockRows>;

// Four sums side by side, so that additions need not wait for each other.
double sum_of_products(const Block& a, const Block& b, Index count) {
  std::array<double, 4> sums = {};
  Index i = 0;
  for (; i + 4 <= count; i += 4) {
    for (Index lane = 0; lane < 4; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  for (; i < count; ++i) sums[0] += a[i] * b[i];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void add_with_gaps(const Block& values, const Block& weights, Index count, NumberSummary& summary) {
  for (Index i = 0; i < count; ++i) {
    if (std::isnan(values[i])) {
      ++summary.missing;
    } else {
      summary.out_of_range = summary.out_of_range || is_out_of_range(values[i]);
      summary.weight += weights[i];
      summary.weighted_sum += weights[i] * values[i];
    }
  }
}

}  // namespace

void check_readable(const Table& table, Index column, const Rows& rows, const LevelValues& read,
                    bool may_be_category) {
  const Column& source = table.columns[column];
  const std::string argument = as_argument(table, column);
  Index level = 0;
  const auto unreadable = [&](double code) {
    if (std::isnan(code)) return false;
    level = static_cast<Index>(code);
    return read.values[level] == kUnreadable;
  };
  const bool any = std::count(read.values.begin(), read.values.end(), kUnreadable) > 0;
  if (const auto row = any ? Cells(source).find(rows, unreadable) : std::nullopt) {
    const std::string_view cell = trimmed(source.levels[level]);
    const std::string wanted =
        !read.date_format.empty()              ? "date like the others (" + read.date_format + ")"
        : formatted_number(cell, read.decimal) ? "number in the unit of the others"
                                               : "number";
    std::string problem = fmt::format("{} is not a {}; correct it", in_quotes(cell), wanted);
    if (may_be_category) problem += ", or pass --categorical " + argument;
    if (*row == 0 && !table.has_header && !table.feature_indices) {
      problem += "; if this line names the columns, pass --header";
    }
    fail_at(table, *row, column, problem);
  }
  if (!read.rival_format.empty()) {
    fail_at(table, row_of_level(source, rows, read.disputed_level), column,
            fmt::format("the date {} reads two ways; write dates as 2024-01-31, or train with "
                        "--date-format {} or {}, or with --ignore {}",
                        in_quotes(source.levels[read.disputed_level]), read.date_format,
                        read.rival_format, argument));
  }
}

Cells numeric_cells(const Table& table, Index column, const Rows& rows,
                    const std::string& date_format) {
  const Column& source = table.columns[column];
  if (!source.is_text && date_format.empty()) return Cells(source);
  if (!source.is_text) {
    // A spreadsheet's serial numbers count from 1900, and would pass for dates 70 years on.
    Cells cells(source);
    const auto row = cells.find(rows, [](double value) { return !std::isnan(value); });
    if (row) fail_at(table, *row, column, "training had dates here, but this is a plain number");
    return cells;
  }
  LevelValues read =
      read_levels(source.levels, date_format.empty() ? Notations::numbers : Notations::dates,
                  table.decimal_mark, date_format);
  if (read.date_format.empty()) read.date_format = date_format;
  check_readable(table, column, rows, read, false);
  return {source, std::move(read.values)};
}

void fail_out_of_range(const Table& table, Index column, const Cells& cells, const Rows& rows) {
  double value = 0;
  const auto row = cells.find(rows, [&](double cell) { return is_out_of_range(value = cell); });
  fail_at(table, row.value_or(0), column,
          std::isinf(value)
              ? "the number is infinite; correct it, or leave it empty"
              : fmt::format("{} is beyond the limit of {}; correct it, or rescale the column",
                            value, kLargestFeature));
}

std::vector<NumberSummary> summarize(const std::vector<const Cells*>& columns, const Rows& rows,
                                     const std::optional<Cells>& weights,
                                     const Executor& executor) {
  const Index width = std::ssize(columns);
  const RowParts parts(rows.count, width);
  std::vector<NumberSummary> partial(parts.count() * width);
  Block ones = {};
  ones.fill(1);
  parts.for_each_block(executor, [&](Index part, Index first, Index count) {
    Block values = {};
    Block row_weights = ones;
    if (weights) weights->read(rows, first, count, row_weights.data());
    const double weight = sum_of_products(row_weights, ones, count);
    for (Index column = 0; column < width; ++column) {
      columns[column]->read(rows, first, count, values.data());
      NumberSummary& summary = partial[part * width + column];
      const double sum = sum_of_products(values, row_weights, count);
      if (std::abs(sum) <= kLargestFeature) {
        summary.weight += weight;
        summary.weighted_sum += sum;
      } else {
        add_with_gaps(values, row_weights, count, summary);
      }
    }
  });
  std::vector<NumberSummary> totals(width);
  for (Index i = 0; i < std::ssize(partial); ++i) totals[i % width].merge(partial[i]);
  return totals;
}

}  // namespace ogive
