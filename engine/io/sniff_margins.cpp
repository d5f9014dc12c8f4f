#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "engine/io/sniff.h"
#include "engine/table/numbers.h"

namespace ogive {
namespace {

constexpr std::size_t kMostTitleRows = 64;

// A comment or a phrase, where a row of data that is cut short would have numbers or single words.
bool is_title(const Record& record, Index width) {
  const std::string_view lead = record.lead();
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
    if (plain_number(record.lead()) || record.filled() > 2 || expected.names_in(record, true) > 0)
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
  // A spreadsheet pads a title to the table's width.
  const auto unlike_data = [&](const Record& record) {
    return (record.width() != width || (record.filled() == 1 && width > 2)) &&
           !plain_number(record.lead());
  };
  while (titles + 1 < records.size() && unlike_data(records[titles])) ++titles;
  // A gap sets a preamble apart, whatever it holds.
  const auto titled = [&](const Record& record) {
    return record.width() != width && is_title(record, width);
  };
  if (records[titles].after_empty_row) return titles;
  return std::ranges::find_if_not(records.first(titles), titled) - records.begin();
}

void mend_header(std::vector<Record>& records, Index width, char separator, std::string_view file,
                 Notes& notes) {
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
    // Between commas, the extra cell is as likely the rest of a name that lacks its quotes.
    const bool as_r_writes = separator == '\t' || *rows[0].begin == '"' ||
                             rows[0].cells[0] == "0" || rows[0].cells[0] == "1";
    if (std::all_of(rows.begin(), rows.end(), [](auto& row) { return row.cells.back().empty(); })) {
      cells.emplace_back();
    } else if (row_names.size() == rows.size() && as_r_writes && width > 2) {
      cells.insert(cells.begin(), "rownames");
      notes.push_back(
          fmt::format("{}: the header is one name short, so column 1 is taken as row names", file));
    }
    return;
  }
}

}  // namespace ogive
