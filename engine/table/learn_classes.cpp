#include "engine/table/learn_classes.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <cmath>

#include "engine/runtime/limits.h"
#include "engine/table/levels.h"
#include "engine/table/numeric_cells.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

struct Spread {
  Index distinct = 0;
  Index single = 0;
  bool fractions = false;
  Index word_rows = 0;
};

Spread spread_of(const std::vector<double>& values, const CountedLevels& label) {
  const std::vector<Index>& counts = label.counts;
  Spread spread;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (counts[i] == 0 || std::isnan(values[i])) continue;
    if (values[i] == kUnreadable) {
      spread.word_rows += counts[i] * label.thinning;
    } else {
      spread.distinct += label.thinning;
      spread.single += counts[i] == 1 ? label.thinning : 0;
      spread.fractions = spread.fractions || values[i] != std::floor(values[i]);
    }
  }
  return spread;
}

// Half-star ratings are classes, and so are a thousand numbered objects with many rows each.
bool is_continuous(const Spread& spread, Index rows) {
  const bool seldom_repeats = 2 * spread.distinct > rows;
  if (spread.fractions) return spread.distinct > 10 || (spread.distinct > 2 && seldom_repeats);
  return (spread.distinct == rows && rows > 3) || (spread.distinct > 20 && seldom_repeats) ||
         (spread.distinct > 50 && 20 * spread.single > spread.distinct);
}

[[noreturn]] void fail_at_spelling(const TrainingRows& training, const std::string& spelling,
                                   const std::string& problem) {
  const Index column = training.roles.labels[0];
  training.fail_where([&](const Table& piece, const Rows& rows) {
    const TextColumn text(piece.columns[column], piece.decimal_mark);
    std::vector<double> marks;
    for (const std::string& level : text->levels)
      marks.push_back(canonical(level) == spelling ? 1 : 0);
    const auto row = Cells(*text, marks).find(rows, [](double mark) { return mark == 1; });
    if (row) fail_at(piece, *row, column, problem);
  });
}

void check_numeric_label(const TrainingRows& training, const CountedLevels& label, Notes& notes) {
  const Table& table = training.head();
  const Index column = training.roles.labels[0];
  const Column& text = *label.column;
  const Rows rows = {training.count()};
  const LevelValues read = read_levels(text.levels, Notations::numbers, table.decimal_mark, {});
  const Spread spread = spread_of(read.values, label);
  const bool stray_words =
      20 * spread.word_rows < rows.count || (spread.word_rows == 1 && rows.count > 3);
  if (!stray_words && spread.word_rows > 0) return;
  if (is_continuous(spread, rows.count)) {
    throw InputError(fmt::format(
        "{}: the label {} is continuous, with {} different numbers in {}; pass --model linear, or "
        "--categorical {} to make each a class",
        name_of(table), in_quotes(text.name), spread.distinct, count_of(rows.count, "row"),
        as_argument(table, column)));
  }
  if (spread.word_rows > 0) {
    training.fail_where([&](const Table& piece, const Rows& own) {
      const Column& cells = piece.columns[column];
      if (cells.is_text) {
        check_readable(piece, column, own,
                       training.is_whole()
                           ? read
                           : read_levels(cells.levels, Notations::numbers, piece.decimal_mark, {}),
                       true);
      } else if (Cells(cells).find(own, is_out_of_range)) {
        fail_out_of_range(piece, column, Cells(cells), own);
      }
    });
  }
  if (spread.distinct > 20) {
    notes.push_back(fmt::format(
        "the label's {} numbers are taken as classes; if it is a quantity, pass --model linear",
        spread.distinct));
  }
}

}  // namespace

std::vector<std::string> learn_classes(const TrainingRows& training, const CountedLevels& label,
                                       Notes& notes) {
  const Table& table = training.head();
  const Index column = training.roles.labels[0];
  const Column& text = *label.column;
  const std::vector<Index>& counts = label.counts;
  const bool as_it_is = training.roles.label_as_it_is;
  if (!as_it_is) check_numeric_label(training, label, notes);
  LearntLevels classes = learn_levels(text, counts, table.decimal_mark,
                                      as_it_is ? Merging::none : Merging::letter_case);
  if (const Index count = std::ssize(classes.names) * label.thinning; count > kMostClasses) {
    throw InputError(fmt::format("{}: the label {} has {} classes, and the limit is {}",
                                 name_of(table), in_quotes(text.name), count, kMostClasses));
  }
  if (as_it_is) return classes.names;

  const std::string to_keep_apart =
      fmt::format("--categorical {} to keep them apart", as_argument(table, column));
  const LearntLevels loose = learn_levels(text, counts, table.decimal_mark, Merging::final_point);
  if (loose.names.size() < classes.names.size()) {
    fail_at_spelling(
        training, loose.merged,
        fmt::format("the label is spelt both {} and {}; correct it, or pass {}",
                    in_quotes(loose.merged), in_quotes(loose.merged_into), to_keep_apart));
  }
  if (!classes.merged.empty()) {
    notes.push_back(fmt::format("the label {} is taken as {}; pass {}", in_quotes(classes.merged),
                                in_quotes(classes.merged_into), to_keep_apart));
  }
  return classes.names;
}

}  // namespace ogive
