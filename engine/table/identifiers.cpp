#include "engine/table/identifiers.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "engine/table/levels.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {
namespace {

// In fewer rows, an ordinary column may well count up or never repeat.
constexpr Index kConvincingRows = 30;

bool is_one_of(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

// `PassengerId`, `user_id`, `rownames` or an unnamed first column, but not `paid` or `ACID`.
bool named_as_identifier(const Table& table, Index column) {
  if (!table.has_header) return false;
  const std::string& name = table.columns[column].name;
  const std::string key = name_key(name);
  if (is_one_of(key, {"id", "uid", "uuid", "guid", "rownames", "rowname", "rowid", "rownumber",
                      "rownum", "unnamed0", "userid", "customerid"})) {
    return true;
  }
  if (column == 0 && (name.empty() || name == "1" || is_one_of(key, {"index", "idx", "row"}))) {
    return true;
  }
  const std::string lower = folded(name);
  if (lower.starts_with("id_") || lower.starts_with("id ")) return true;
  if (name.size() < 3 || !lower.ends_with("id")) return false;
  const char before = name[name.size() - 3];
  const bool after_a_word = before >= 'a' && before <= 'z' && name[name.size() - 2] == 'I';
  return after_a_word || std::string_view(" _-.").find(before) != std::string_view::npos;
}

// A trend in time counts up too, and so does the x of a designed experiment.
bool named_as_quantity(const Table& table, Index column) {
  std::string key = name_key(table.columns[column].name);
  while (!key.empty() && is_digit(key.back())) key.pop_back();
  if (key.size() > 1 && key.ends_with('s')) key.pop_back();
  // R's `read.csv` names a column of row numbers `X`.
  return table.columns[column].name != "X" &&
         is_one_of(key, {"x", "t", "time", "trend", "period", "step", "second", "minute", "hour",
                         "day", "week", "month", "quarter", "year", "age", "dose", "size"});
}

bool counts_the_rows(const Cells& cells, const Rows& rows) {
  double next = 0;
  cells.read(rows, 0, 1, &next);
  return (next == 0 || next == 1) && !cells.find(rows, [&](double x) { return x != next++; });
}

// Empty unless all are whole and not negative.
std::vector<double> whole_numbers(const Cells& cells, const Rows& rows) {
  std::vector<double> values;
  const auto other = cells.find(rows, [&](double value) {
    if (!std::isnan(value)) values.push_back(value);
    return value < 0 || value > std::floor(value);
  });
  return other ? std::vector<double>() : values;
}

double distinct_share(std::vector<double> values) {
  if (values.empty()) return 0;
  if (!std::is_sorted(values.begin(), values.end())) std::sort(values.begin(), values.end());
  return static_cast<double>(std::unique(values.begin(), values.end()) - values.begin()) /
         static_cast<double>(values.size());
}

// Long numbers that never repeat, in the order in which a database lists its keys: by value or as
// text.
bool look_like_keys(const std::vector<double>& values) {
  constexpr double kSmallestKey = 1000;
  const Index count = std::min<Index>(std::ssize(values), 1000);
  if (count < kConvincingRows || *std::min_element(values.begin(), values.end()) < kSmallestKey) {
    return false;
  }
  Index by_value = 0;
  Index as_text = 0;
  for (Index i = 1; i < count; ++i) {
    by_value += values[i] > values[i - 1] ? 1 : 0;
    as_text += fmt::to_string(values[i]) > fmt::to_string(values[i - 1]) ? 1 : 0;
  }
  return 10 * std::max(by_value, as_text) >= 9 * count && distinct_share(values) == 1;
}

}  // namespace

Oddity judge_numbers(const Table& table, Index column, const Cells& cells, bool only_feature) {
  const Rows rows = {table.rows};
  bool identifier = false;
  if (named_as_identifier(table, column)) {
    identifier = distinct_share(whole_numbers(cells, rows)) > 0.9;
  } else if (!only_feature && table.rows >= kConvincingRows) {
    identifier = (counts_the_rows(cells, rows) && !named_as_quantity(table, column)) ||
                 (!table.has_header && column == 0 && look_like_keys(whole_numbers(cells, rows)));
  }
  return identifier ? Oddity::identifier : Oddity::none;
}

Oddity judge_text(const Table& table, Index column, const std::vector<Index>& counts) {
  const std::vector<std::string>& levels = table.columns[column].levels;
  Index present = 0;
  Index distinct = 0;
  Index spaces = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (counts[i] == 0 || means_missing(levels[i])) continue;
    present += counts[i];
    ++distinct;
    spaces += std::count(levels[i].begin(), levels[i].end(), ' ');
  }
  // A column is a category as long as its values repeat enough to learn from.
  if (2 * distinct <= present) return Oddity::none;
  const bool wordy = spaces >= 3 * distinct;
  const bool never_repeats = distinct == present && present >= 8;
  const bool seldom_repeats = present >= kConvincingRows &&
                              (wordy || (10 * distinct > 7 * present && 2 * present > table.rows));
  if (!never_repeats && !seldom_repeats && !named_as_identifier(table, column)) return Oddity::none;
  return wordy ? Oddity::free_text : Oddity::identifier;
}

}  // namespace ogive
