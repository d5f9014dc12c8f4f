#include <algorithm>
#include <unordered_set>

#include "engine/io/sniff.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {
namespace {

bool is_year(std::optional<double> value) { return value >= 1900 && value <= 2100; }

struct Evidence {
  Index words_over_numbers = 0;
  Index numbers_over_numbers = 0;
  /// Over columns of repeating words: cells that come again below, and cells that do not.
  Index recurring = 0;
  Index unique = 0;
  bool fractions_below = false;
  bool years_below = false;
};

void weigh_column(Records records, Index width, Index column, Evidence& evidence) {
  const std::string_view top = records[0].cells[column];
  if (means_missing_number(top)) return;
  Index copies = 0;
  Index numbers = 0;
  Index words = 0;
  std::unordered_set<std::string> levels;
  for (const Record& record : records.subspan(1)) {
    if (record.width() != width || means_missing_number(record.cells[column])) continue;
    const std::string_view cell = record.cells[column];
    if (is_quantity(cell)) {
      ++numbers;
      evidence.years_below =
          evidence.years_below || (is_year(plain_number(cell)) && is_year(plain_number(top)));
      evidence.fractions_below =
          evidence.fractions_below || cell.find_first_of(".,") != std::string_view::npos;
    } else if (cell == top && record.cells == records[0].cells) {
      ++copies;
    } else {
      ++words;
      levels.insert(folded(cell));
    }
  }
  // Over numbers, a word that recurs with its whole row is the header of files that were joined.
  if (levels.contains(folded(top)) || (copies > 0 && numbers <= words)) {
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
    const bool starts = *value == 0 || *value == 1 || is_year(value);
    if (!std::all_of(cell.begin(), cell.end(), is_digit)) return 0;
    if (count++ == 0 ? !starts : *value != previous + 1) return 0;
    previous = *value;
  }
  return count;
}

// Trained levels and classes among the row's first cells.
Index known_values(const Record& record, const Expectations& expected) {
  constexpr Index kEnoughCells = 64;
  if (!expected.is_known_value) return 0;
  return std::count_if(record.cells.begin(),
                       record.cells.begin() + std::min(kEnoughCells, record.width()),
                       expected.is_known_value);
}

// pandas numbers the columns of an array, and yearly figures are named by their years.
bool numbers_are_names(Records records, const Evidence& evidence) {
  const std::vector<std::string_view>& cells = records[0].cells;
  const Index counting = counting_numbers(records[0]);
  if (evidence.recurring > 0 || records.size() < 2 || counting_numbers(records[1]) == counting)
    return false;
  if (std::any_of(cells.begin(), cells.end(),
                  [](auto cell) { return is_year(plain_number(cell)); })) {
    return counting >= 2 && !evidence.years_below;
  }
  return counting >= (evidence.fractions_below ? 3 : 6);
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
  const Index known = known_values(first, expected);
  // Once columns are known, a header made of numbers would repeat their names.
  const bool columns_known = expected.width > 0;

  // Where files were joined end to end, the header recurs as a whole.
  const bool repeated = std::any_of(records.begin() + 1, records.end(), [&](const Record& record) {
    return record.cells == first.cells;
  });
  if (expected.names_in(first, true) > std::max(known, repeated ? 0 : evidence.recurring) ||
      expected.names_in(first, false) >= std::max<Index>(3, width - width / 4)) {
    return FirstRow::header;
  }
  if (evidence.words_over_numbers > 0 &&
      (evidence.words_over_numbers >= evidence.numbers_over_numbers ||
       counting_numbers(first) >= 2)) {
    return FirstRow::header;
  }
  if (!columns_known && numbers_are_names(records, evidence)) return FirstRow::probably_header;
  if (count(is_quantity) > 0 || known > 0 || 2 * count(means_missing) > width)
    return FirstRow::data;
  if (evidence.recurring > 0) {
    return evidence.unique > evidence.recurring ? FirstRow::probably_header : FirstRow::data;
  }
  // Training data is mostly named. In later data, one unknown word is as likely a new level.
  const bool odd_one_out =
      width > 1 && records.size() > 1 && known_values(records[1], expected) > 0;
  return !columns_known || odd_one_out ? FirstRow::probably_header : FirstRow::data;
}

}  // namespace ogive
