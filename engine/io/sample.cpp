#include "engine/io/sample.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "engine/runtime/limits.h"
#include "engine/table/dates.h"
#include "engine/table/formatted_number.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {

Index Record::filled() const { return width() - std::count(cells.begin(), cells.end(), ""); }

std::string_view Record::lead() const {
  return *std::find_if(cells.begin(), cells.end() - 1, [](auto cell) { return !cell.empty(); });
}

Index Sample::usual_width() const {
  std::map<Index, Index> counts;
  for (const Record& record : records) ++counts[record.width()];
  const auto most = std::max_element(counts.rbegin(), counts.rend(),
                                     [](auto a, auto b) { return a.second < b.second; });
  return most == counts.rend() ? 0 : most->first;
}

Sample take_sample(const Chunk& text, char separator) {
  // Enough to see past a long preamble, and little beside the time that a small file takes.
  constexpr Index kMostRecords = 128;
  constexpr Index kFewestRecords = 5;
  constexpr Index kEnoughBytes = 64 << 10;
  Sample sample;
  CellScanner scanner = {text.text.data(), text.text.data() + text.text.size(), separator,
                         text.first_line};
  bool after_empty_row = false;
  while (scanner.at != scanner.end && std::ssize(sample.records) < kMostRecords &&
         (std::ssize(sample.records) < kFewestRecords ||
          scanner.at - text.text.data() < kEnoughBytes)) {
    if (scanner.skip_empty_row()) {
      after_empty_row = true;
      continue;
    }
    Record record = {.begin = scanner.at, .line = scanner.line, .after_empty_row = after_empty_row};
    try {
      for (bool last = false; !last;) {
        const Cell cell = scanner.next();
        record.cells.push_back(cell.text);
        last = cell.last;
        if (record.width() <= kMostTableColumns) continue;
        throw LineError{record.line,
                        fmt::format("the row has more than the limit of {} columns; write such "
                                    "wide data in LIBSVM format",
                                    kMostTableColumns)};
      }
    } catch (const LineError& error) {
      sample.error = error;
      break;
    }
    record.end = scanner.at;
    record.next_line = scanner.line;
    sample.records.push_back(std::move(record));
    after_empty_row = false;
  }
  return sample;
}

bool is_rule(const Record& record) {
  // A dash or two by itself is a missing number.
  return (record.width() > 1 || record.cells[0].size() > 2) &&
         std::ranges::all_of(record.cells, [](std::string_view cell) {
           return cell.find_first_not_of(cell.size() > 2 ? "-:+" : "-:") == std::string_view::npos;
         });
}

bool is_quantity(std::string_view cell) {
  if (std::none_of(cell.begin(), cell.end(), is_digit)) return false;
  if (formatted_number(cell, '.') || formatted_number(cell, ',')) return true;
  constexpr std::size_t kLongestDate = 40;
  if (cell.size() > kLongestDate || !is_digit(cell[0])) return false;
  const std::string text(cell);
  return std::any_of(date_formats().begin(), date_formats().end(),
                     [&](const char* format) { return days_of(text, format).has_value(); });
}

Index Expectations::names_in(const Record& record, bool words_only) const {
  std::unordered_set<std::string> keys;
  for (const std::string_view cell : record.cells) {
    // `name_key` drops signs and points, so numbers are compared as they are.
    const bool number = plain_number(cell).has_value();
    if (!number || !words_only) keys.insert(number ? std::string(cell) : name_key(cell));
  }
  return std::count_if(names.begin(), names.end(),
                       [&](const std::string& name) { return keys.erase(name) > 0; });
}

}  // namespace ogive
