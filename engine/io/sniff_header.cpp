#include <algorithm>
#include <unordered_set>

#include "engine/io/sniff.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {
namespace {

struct Evidence {
  Index words_over_numbers = 0;
  Index numbers_over_numbers = 0;
  /// Over columns of repeating words: cells that come again below, and cells that do not.
  Index recurring = 0;
  Index unique = 0;
  bool fractions_below = false;
};

void weigh_column(Records records, Index width, Index column, Evidence& evidence) {
  const std::string_view top = records[0].cells[column];
  if (means_missing_number(top)) return;
  Index numbers = 0;
  Index words = 0;
  std::unordered_set<std::string> levels;
  for (const Record& record : records.subspan(1)) {
    if (record.width() != width || means_missing_number(record.cells[column])) continue;
    const std::string_view cell = record.cells[column];
    if (is_quantity(cell)) {
      ++numbers;
      evidence.fractions_below =
          evidence.fractions_below || cell.find_first_of(".,") != std::string_view::npos;
    } else {
      ++words;
      levels.insert(folded(cell));
    }
  }
  if (levels.contains(folded(top))) {
    ++evidence.recurring;
  } else if (numbers > words && is_quantity(top)) {
    ++evidence.numbers_over_numbers;
  } else if (numbers > words) {
    // `4O` is more likely a slip than a name.
    ++(is_digit(top[0]) ? evidence.unique : evidence.words_over_numbers);
  } else if (words > 0 && 2 * std::ssize(levels) <= words) {
    ++evidence.unique;
  }
}

// How many numbers the row has, if they count up from 0, 1 or a year, as column names do.
Index counting_numbers(const Record& record) {
  Index count = 0;
  double previous = 0;
  for (const std::string_view cell : record.cells) {
    const auto value = plain_number(cell);
    if (!value) continue;
    const bool starts = *value == 0 || *value == 1 || (*value >= 1900 && *value <= 2100);
    if (!std::all_of(cell.begin(), cell.end(), is_digit)) return 0;
    if (count++ == 0 ? !starts : *value != previous + 1) return 0;
    previous = *value;
  }
  return count;
}

}  // namespace

FirstRow judge_first_row(Records records, Index width, const Expectations& expected) {
  const Record& first = records[0];
  if (first.width() != width) return FirstRow::data;
  Evidence evidence;
  for (Index column = 0; column < width; ++column) weigh_column(records, width, column, evidence);
  const auto count = [&](const auto& test) {
    return std::count_if(first.cells.begin(), first.cells.end(), test);
  };
  const Index known = expected.is_known_value ? count(expected.is_known_value) : 0;
  const Index numbers = count(is_quantity);
  const Index counting = counting_numbers(first);

  if (expected.names_in(first, true) > std::max(known, evidence.recurring)) return FirstRow::header;
  if (width > 2 && expected.names_in(first, false) == width) return FirstRow::header;
  if (evidence.words_over_numbers > 0 &&
      (evidence.words_over_numbers >= evidence.numbers_over_numbers || counting >= 2)) {
    return FirstRow::header;
  }
  if (evidence.recurring == 0 && counting >= (evidence.fractions_below ? 3 : 6) &&
      (records.size() < 2 || counting_numbers(records[1]) != counting)) {
    return FirstRow::probably_header;
  }
  if (numbers > 0 || known > 0 || count(means_missing) == width) {
    return FirstRow::data;
  }
  if (evidence.recurring > 0) {
    return evidence.unique > evidence.recurring ? FirstRow::probably_header : FirstRow::data;
  }
  if (evidence.unique > 0) return FirstRow::probably_header;
  // Nothing tells. Training data is mostly named; data for a trained model would have shown its
  // names above.
  return width <= expected.width ? FirstRow::data : FirstRow::probably_header;
}

}  // namespace ogive
