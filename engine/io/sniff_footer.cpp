#include <fmt/core.h>

#include <algorithm>

#include "engine/io/sniff.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

enum class Footer : std::uint8_t {
  no,
  /// Below a gap or another footer. By itself, it may be data, or a row that is cut short.
  perhaps,
  yes
};

// `(40 rows)`, as the programs of databases end a result.
bool is_row_count(std::string_view cell) {
  return cell.starts_with('(') && cell.ends_with(')') && is_digit(cell[1]) &&
         cell.find(" row") != std::string_view::npos;
}

Footer judge_last_row(const Record& record, std::string_view above, Index width) {
  const std::string_view lead = record.lead();
  const bool lone = record.width() == 1 && width > 1;
  if (lead == "```" || is_row_count(lead) || (lone && (lead.starts_with("# ") || is_rule(record))))
    return Footer::yes;
  const std::string key = name_key(lead);
  const bool total = is_one_of(key, {"total", "totals", "grandtotal", "sum"});
  if (total || is_one_of(key, {"average", "mean", "median", "count", "min", "max"})) {
    // Where the word comes earlier too, it is a level.
    if (above.find(lead) != std::string_view::npos) return Footer::no;
    return total ? Footer::yes : Footer::perhaps;
  }
  const bool phrase = width > 1 && record.filled() == 1 && !is_quantity(lead) &&
                      lead.find(' ') != std::string_view::npos;
  return phrase ? Footer::perhaps : Footer::no;
}

// The last line that has something in it, and what lies above.
struct LastLine {
  std::string_view above;
  std::string_view text;
  bool after_gap = false;
};

std::optional<LastLine> last_line(std::string_view text, char separator) {
  // Only the end is searched, so that a line past the limit costs nothing before its refusal.
  constexpr std::size_t kLongestFooter = 1 << 20;
  const std::string_view tail = text.substr(text.size() - std::min(text.size(), kLongestFooter));
  const std::string blanks = {' ', '\t', '\r', '\n', separator};
  const std::size_t last = tail.find_last_not_of(blanks);
  const std::size_t line_end = tail.find_last_of("\r\n", last);
  if (last == std::string_view::npos || line_end == std::string_view::npos) return std::nullopt;
  const std::size_t gap = tail.find_last_not_of(blanks, line_end) + 1;
  const std::size_t start = text.size() - tail.size() + line_end + 1;
  return LastLine{text.substr(0, start), text.substr(start),
                  count_line_ends(tail.substr(gap, line_end + 1 - gap)) > 1};
}

}  // namespace

void drop_footer(TableShape& shape, std::string_view file, Notes& notes) {
  constexpr Index kMostFooterRows = 32;
  const char separator = shape.layout.dialect.separator;
  std::string_view& body = shape.body.text;
  if (body.ends_with('\x1A')) body.remove_suffix(1);  // The end of a file in DOS.

  struct Cut {
    Index rows = 0;
    std::string_view above = {};
    std::string_view lead = {};
  };
  Cut certain;
  Cut at_gap;
  std::optional<LastLine> line = last_line(body, separator);
  for (Index rows = 1; line && rows <= kMostFooterRows; ++rows) {
    // An odd quote ends a cell that began on an earlier line.
    if (std::ranges::count(line->text, '"') % 2 != 0) break;
    const Sample sample = take_sample({.text = line->text}, separator);
    if (sample.records.empty()) break;
    const Footer footer = judge_last_row(sample.records[0], line->above, std::ssize(shape.names));
    if (footer == Footer::no) break;
    const Cut cut = {rows, line->above, sample.records[0].lead()};
    if (footer == Footer::yes) certain = cut;
    if (line->after_gap) at_gap = cut;
    line = last_line(line->above, separator);
  }
  // Where the rows of data have gaps between them, one more means nothing.
  const Cut& cut = at_gap.rows > certain.rows && !(line && line->after_gap) ? at_gap : certain;
  if (cut.rows == 0) return;
  body = cut.above;
  notes.push_back(fmt::format("{}: skipped {} below the table, from {}", file,
                              count_of(cut.rows, "line"), in_quotes(cut.lead)));
}

}  // namespace ogive
