#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "engine/io/sniff.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

constexpr std::size_t kMostTitleRows = 64;

std::string_view first_filled(const Record& record) {
  return *std::find_if(record.cells.begin(), record.cells.end() - 1,
                       [](std::string_view cell) { return !cell.empty(); });
}

// A comment or a phrase, where a row of data that is cut short would have numbers or single words.
bool is_title(const Record& record, Index width) {
  const std::string_view lead = first_filled(record);
  if (lead.starts_with('#') && record.width() != width) return true;
  return width > 1 && record.filled() <= std::max<Index>(1, width / 2) && !plain_number(lead) &&
         (record.filled() == 1 || lead.find(' ') != std::string_view::npos ||
          (record.width() == width &&
           std::none_of(record.cells.begin(), record.cells.end(), is_quantity)));
}

// Export details such as `Exported,2024-01-31` can be as wide as the table. A gap and then a full
// header end them.
std::optional<std::size_t> header_after_preamble(Records records, Index width,
                                                 const Expectations& expected) {
  for (std::size_t i = 0; i < std::min(records.size(), kMostTitleRows); ++i) {
    const Record& record = records[i];
    if (i > 0 && record.after_empty_row && record.filled() == width &&
        record.cells != records[0].cells &&
        judge_first_row(records.subspan(i), width, expected) == FirstRow::header) {
      return i;
    }
    if (plain_number(first_filled(record)) || record.filled() > 2 ||
        expected.names_in(record, true) > 0)
      break;
  }
  return std::nullopt;
}

}  // namespace

std::size_t count_title_rows(Records records, Index width, const Expectations& expected) {
  std::optional<std::size_t> header = header_after_preamble(records, width, expected);
  if (header) return *header;

  for (std::size_t i = 0; i < std::min(records.size(), kMostTitleRows); ++i) {
    const Record& record = records[i];
    if (record.width() != width) continue;
    // A full row under a header is data or units, unless a gap shows that to have been a preamble.
    const bool open =
        !header || record.after_empty_row || records[*header].filled() < record.filled();
    if (!open) break;
    if (judge_first_row(records.subspan(i), width, expected) == FirstRow::header) {
      header = i;
    } else if (!is_title(record, width)) {
      const bool named = judge_first_row(records.subspan(i), width, expected) != FirstRow::data;
      if (named && (!header || is_title(records[*header], width))) header = i;
      break;
    }
  }
  if (header) return *header;
  std::size_t titles = 0;
  while (titles + 1 < records.size() && records[titles].width() != width &&
         !plain_number(first_filled(records[titles]))) {
    ++titles;
  }
  // A gap sets a preamble apart, whatever it holds.
  const auto titled = [&](const Record& record) { return is_title(record, width); };
  if (!records[titles].after_empty_row) {
    titles =
        std::find_if_not(records.begin(), records.begin() + static_cast<Index>(titles), titled) -
        records.begin();
  }
  return titles;
}

void mend_header(std::vector<Record>& records, Index width, std::string_view file, Notes& notes) {
  for (std::size_t i = 0; i + 1 < records.size() && records[i].width() != width; ++i) {
    std::vector<std::string_view>& cells = records[i].cells;
    if (records[i + 1].width() != width || std::any_of(cells.begin(), cells.end(), is_quantity))
      continue;
    if (std::ssize(cells) == width + 1 && cells[0] == "#") cells.erase(cells.begin());
    while (std::ssize(cells) > width && cells.back().empty()) cells.pop_back();
    if (std::ssize(cells) + 1 != width || records[i + 1].after_empty_row) return;
    const Records rows = Records(records).subspan(i + 1);
    std::unordered_set<std::string_view> row_names;
    for (const Record& row : rows) row_names.insert(row.cells[0]);
    if (std::all_of(rows.begin(), rows.end(), [](auto& row) { return row.cells.back().empty(); })) {
      cells.emplace_back();
    } else if (row_names.size() == rows.size() &&
               (*rows[0].begin == '"' || rows[0].cells[0] == "1") && width > 2) {
      cells.insert(cells.begin(), "rownames");
      notes.push_back(
          fmt::format("{}: the header is one name short, so column 1 is taken as row names", file));
    }
    return;
  }
}

void drop_footer(TableShape& shape, std::string_view file, Notes& notes) {
  const std::string_view text = shape.body.text;
  const std::string blanks = {' ', '\t', '\r', '\n', shape.layout.dialect.separator};
  // Only the end is searched, so that a line past the limit costs nothing before its refusal.
  constexpr std::size_t kLongestFooter = 1 << 20;
  const std::string_view tail = text.substr(text.size() - std::min(text.size(), kLongestFooter));
  const std::size_t last = tail.find_last_not_of(blanks);
  const std::size_t line_end = tail.find_last_of("\r\n", last);
  if (last == std::string_view::npos || line_end == std::string_view::npos) return;
  const std::size_t start = text.size() - tail.size() + line_end + 1;
  const Sample footer = take_sample({.text = text.substr(start)}, shape.layout.dialect.separator);
  if (footer.records.empty()) return;
  for (const std::string_view cell : footer.records[0].cells) {
    if (cell.empty()) continue;
    const std::string key = cell.ends_with('"') ? "" : name_key(cell);
    if (key != "total" && key != "totals" && key != "grandtotal" && cell != "```") return;
    // Where the word comes earlier too, it is a level.
    if (text.substr(0, start).find(cell) != std::string_view::npos) return;
    shape.body.text = text.substr(0, start);
    notes.push_back(
        fmt::format("{}: skipped the last line, which begins with {}", file, in_quotes(cell)));
    return;
  }
}

}  // namespace ogive
