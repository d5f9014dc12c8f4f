#include "engine/table/learn_feature.h"

#include <fmt/core.h>

#include <numeric>

#include "engine/table/levels.h"
#include "engine/table/numbers.h"
#include "engine/table/numeric_cells.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"
#include "engine/table/words.h"

namespace ogive {
namespace {

struct Mixture {
  Index number_rows = 0;
  Index number_levels = 0;
  Index word_rows = 0;
  Index word_levels = 0;
  /// A level that is a number, though not a plain one.
  std::optional<Index> formatted = {};
};

Mixture mixture_of(const Column& column, const LevelValues& read, const std::vector<Index>& counts,
                   char decimal) {
  Mixture mixture;
  for (Index i = 0; i < std::ssize(counts); ++i) {
    if (counts[i] == 0 || std::isnan(read.values[i])) continue;
    const bool word = read.values[i] == kUnreadable;
    (word ? mixture.word_rows : mixture.number_rows) += counts[i];
    ++(word ? mixture.word_levels : mixture.number_levels);
    if (!word && !mixture.formatted && !plain_number(trimmed(column.levels[i]), decimal)) {
      mixture.formatted = i;
    }
  }
  return mixture;
}

// Grades such as 2, 4 and "more", and codes such as 113803 and "PC 17599", are not numbers. Any
// other words among mostly numbers are mistakes.
bool meant_as_numbers(const Mixture& mixture) {
  constexpr Index kFewLevels = 12;
  if (mixture.word_rows == 0) return true;
  if (mixture.word_rows > mixture.number_rows) return false;
  const bool grades = mixture.number_levels + mixture.word_levels <= kFewLevels &&
                      mixture.word_rows >= 5 * mixture.word_levels &&
                      20 * mixture.word_rows >= mixture.number_rows;
  const bool codes =
      mixture.word_levels > kFewLevels && 5 * mixture.word_rows >= mixture.number_rows;
  return !grades && !codes;
}

void make_category(const TrainingRows& training, Index column, const Column& text,
                   const std::vector<Index>& counts, Merging merging, LearntFeature& feature) {
  LearntLevels levels = learn_levels(text, counts, training.table.decimal_mark, merging);
  const Index present = std::accumulate(levels.counts.begin(), levels.counts.end(), Index{0});
  feature.encoding.kind = ColumnKind::category;
  feature.encoding.levels = std::move(levels.names);
  feature.encoding.has_missing = present < training.rows.count;
  if (levels.merged.empty()) return;
  feature.notes.push_back(fmt::format(
      "column {}: {} is taken as {}; pass --categorical {} to keep such spellings apart",
      in_quotes(text.name), in_quotes(levels.merged), in_quotes(levels.merged_into),
      as_argument(training.table, column)));
}

void learn_from_text(const TrainingRows& training, Index column, Role role,
                     LearntFeature& feature) {
  const Table& table = training.table;
  const Column& text = table.columns[column];
  const std::vector<Index> counts = count_levels(text, training.rows);
  LevelValues read =
      read_levels(text.levels, Notations::any, table.decimal_mark, training.options.date_format);
  const Mixture mixture = mixture_of(text, read, counts, table.decimal_mark);
  if (meant_as_numbers(mixture)) {
    check_readable(table, column, training.rows, read, true);
    if (!read.date_format.empty()) {
      feature.notes.push_back(fmt::format("column {} holds dates ({}), used as days from 1970",
                                          in_quotes(text.name), read.date_format));
    } else if (mixture.formatted) {
      feature.notes.push_back(
          fmt::format("column {} is numeric: {} is read as {}", in_quotes(text.name),
                      in_quotes(text.levels[*mixture.formatted]), read.values[*mixture.formatted]));
    }
    feature.encoding.date_format = read.date_format;
    feature.numbers.emplace(text, std::move(read.values));
    return;
  }
  if (role == Role::automatic) feature.oddity = judge_text(table, column, counts);
  if (feature.oddity != Oddity::none) return;
  make_category(training, column, text, counts, Merging::final_point, feature);
  if (mixture.number_rows > 0) {
    const Index word =
        std::find(read.values.begin(), read.values.end(), kUnreadable) - read.values.begin();
    feature.notes.push_back(
        fmt::format("column {} is a category: beside its {} it has text such as {} in {}",
                    in_quotes(text.name), read.date_format.empty() ? "numbers" : "dates",
                    in_quotes(text.levels[word]), count_of(mixture.word_rows, "row")));
  }
}

}  // namespace

LearntFeature learn_feature(const TrainingRows& training, Index column, Role role) {
  const Column& source = training.table.columns[column];
  LearntFeature feature = {.encoding = {.name = source.name}};
  if (role == Role::categorical || role == Role::text) {
    const TextColumn text(source);
    const std::vector<Index> counts = count_levels(*text, training.rows);
    if (role == Role::categorical) {
      make_category(training, column, *text, counts, Merging::none, feature);
    } else {
      feature.encoding.kind = ColumnKind::words;
      feature.encoding.levels = learn_words(text->levels, counts, training.executor);
    }
  } else if (role == Role::automatic || role == Role::kept) {
    if (source.is_text) {
      learn_from_text(training, column, role, feature);
    } else {
      feature.numbers.emplace(source);
    }
    if (feature.numbers && role == Role::automatic && feature.encoding.date_format.empty()) {
      feature.oddity =
          judge_numbers(training.table, column, *feature.numbers, training.one_feature);
    }
    if (feature.oddity != Oddity::none) feature.numbers.reset();
    if (feature.numbers) feature.encoding.kind = ColumnKind::number;
  }
  return feature;
}

}  // namespace ogive
