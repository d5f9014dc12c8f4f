#include <fmt/core.h>

#include "engine/io/sniff.h"
#include "engine/table/formatted_number.h"
#include "engine/table/numbers.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

struct Votes {
  Index points = 0;
  Index commas = 0;
  /// The first number that reads two ways.
  std::optional<LineError> doubt = {};
};

Votes count_votes(Records rows, char separator) {
  Votes votes;
  for (const Record& row : rows) {
    for (const std::string_view cell : row.cells) {
      const std::size_t mark = cell.find_first_of(".,");
      if (mark == std::string_view::npos) continue;
      const bool as_point = formatted_number(cell, '.').has_value();
      const bool as_comma = formatted_number(cell, ',').has_value();
      if (as_point != as_comma) ++(as_point ? votes.points : votes.commas);
      // Semicolons come from the countries where a point groups digits; commas do not.
      const bool suspect = cell[mark] == '.' ? separator == ';' : separator != ',';
      if (!as_point || !as_comma || !suspect || votes.doubt) continue;
      votes.doubt = {
          row.line,
          fmt::format("{} reads two ways; give the decimal mark with --decimal . or --decimal ,",
                      in_quotes(cell))};
    }
  }
  return votes;
}

// The text from the first line that has a point or a comma between two digits.
Chunk from_first_mark(const Chunk& body) {
  const char* begin = body.text.data();
  const char* end = begin + body.text.size();
  const char* line = begin;
  const Stops marks = {'.', ','};
  for (const char* at = begin; (at = find_any(at, end, marks)) != end; ++at) {
    if (is_line_end(*at)) {
      line = at + 1;
    } else if (at != begin && at + 1 != end && is_digit(at[-1]) && is_digit(at[1])) {
      return {{line, end}, body.first_line + count_line_ends({begin, line})};
    }
  }
  return {};
}

}  // namespace

char sniff_decimal(std::string_view file, const Chunk& body, Records rows, char separator) {
  Votes votes = count_votes(rows, separator);
  // Digits are grouped only from a thousand up, which the first rows need not reach.
  if (votes.points + votes.commas == 0 && !votes.doubt && separator == ';') {
    votes = count_votes(take_sample(from_first_mark(body), separator).records, separator);
  }
  if (votes.doubt && votes.points + votes.commas == 0) fail_at_line(file, *votes.doubt);
  return votes.commas > votes.points ? ',' : '.';
}

}  // namespace ogive
