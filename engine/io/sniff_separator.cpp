#include <algorithm>

#include "engine/io/sniff.h"
#include "engine/table/numbers.h"

namespace ogive {
namespace {

// The right separator gives rows of one width, and cells that are numbers or expected names.
// Negative if this one does not make a table.
double score(const Sample& sample, char separator, const Expectations& expected) {
  const Index width = sample.usual_width();
  double regular = 0;
  double bytes = 1;
  double number_bytes = 0;
  double known = 0;
  bool named = false;
  for (const Record& record : sample.records) {
    if (record.width() != width) continue;
    if (++regular <= 3) named = named || expected.names_in(record, true) > 0;
    for (const std::string_view cell : record.cells) {
      bytes += static_cast<double>(cell.size());
      if (plain_number(cell) || (!cell.ends_with(',') && plain_number(cell, ','))) {
        number_bytes += static_cast<double>(cell.size());
      }
    }
    if (expected.only_text &&
        std::any_of(record.cells.begin(), record.cells.end(), [&](std::string_view cell) {
          return expected.is_known_value(cell) || (separator != kSpaces && plain_number(cell));
        })) {
      ++known;
    }
  }
  const double share = regular / static_cast<double>(sample.records.size());
  const bool lines_of_text =
      expected.only_text && !named && 2 * known <= regular && separator != '\t';
  if (width < 2 || share < (separator == kSpaces ? 0.6 : 0.3) || lines_of_text) return -1;
  // Text is full of spaces, so they must do clearly better to be taken for the separator.
  return share + number_bytes / bytes + (named ? 0.2 : 0) - (separator == kSpaces ? 0.4 : 0);
}

}  // namespace

char sniff_separator(const Chunk& text, const Expectations& expected) {
  const Sample lines = take_sample(text, kNoSeparator);
  if (lines.records.empty()) return ',';
  const std::string_view head(text.text.data(), lines.records.back().end);
  const Record& first = lines.records.front();
  // One trained column needs no separator, whatever its name and levels hold.
  if (expected.names_in(first, true) > 0 &&
      first.cells[0].find_first_of(",;\t|") == std::string_view::npos && expected.width > 0) {
    return kNoSeparator;
  }
  char best = kNoSeparator;
  double best_score = -1;
  for (const char separator : {'\x01', '\t', ';', '|', ',', kSpaces}) {
    if (head.find(separator) == std::string_view::npos) continue;
    const double value = score(take_sample(text, separator), separator, expected);
    if (value > best_score) {
      best = separator;
      best_score = value;
    }
  }
  if (best != kNoSeparator || expected.only_text) return best;
  // The rows disagree. Going by the first lets the parser point at the one that differs.
  const std::size_t found = std::string_view(first.begin, first.end).find_first_of("\t;|,");
  const bool one_cell = found == std::string_view::npos || plain_number(first.cells[0], ',');
  return one_cell ? kNoSeparator : first.begin[found];
}

}  // namespace ogive
