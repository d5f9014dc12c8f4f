#include "engine/table/learn_feature.h"

#include <fmt/core.h>

#include <functional>
#include <numeric>

#include "engine/table/levels.h"
#include "engine/table/lookalikes.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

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

Mixture mixture_of(const Column& column, const LevelValues& read, const CountedLevels& counted,
                   char decimal) {
  const std::vector<Index>& counts = counted.counts;
  Mixture mixture;
  for (Index i = 0; i < std::ssize(counts); ++i) {
    if (counts[i] == 0 || std::isnan(read.values[i])) continue;
    const bool word = read.values[i] == kUnreadable;
    // However many there are, they do not make the column a category.
    if (word && is_failed_number(column.levels[i])) continue;
    (word ? mixture.word_rows : mixture.number_rows) += counts[i] * counted.thinning;
    (word ? mixture.word_levels : mixture.number_levels) += counted.thinning;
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

void make_category(const TrainingRows& training, Index column, const CountedLevels& counted,
                   Merging merging, LearntFeature& feature) {
  const Table& head = training.head();
  const Index distinct = counted.thinning * std::ranges::count_if(counted.counts, std::identity());
  if (training.hash_bits > 0 && feature.encoding.hash_bits == 0 &&
      distinct > Index{1} << training.hash_bits) {
    feature.recount = Counting::buckets;
  } else if (counted.thinning > 1) {
    feature.recount = Counting::exact;
  }
  if (feature.recount != Counting::none) return;
  LearntLevels levels = learn_levels(*counted.column, counted.counts, head.decimal_mark, merging);
  const Index present = std::accumulate(levels.counts.begin(), levels.counts.end(), Index{0});
  feature.encoding.kind = ColumnKind::category;
  feature.encoding.levels = std::move(levels.names);
  feature.encoding.has_missing = present < training.count();
  if (levels.merged.empty()) return;
  feature.notes.push_back(fmt::format(
      "column {}: {} is taken as {}; pass --categorical {} to keep such spellings apart",
      in_quotes(feature.encoding.name), in_quotes(levels.merged), in_quotes(levels.merged_into),
      as_argument(head, column)));
}

void learn_from_text(const TrainingRows& training, Index column, CountedLevels counted,
                     LearntFeature& feature) {
  const Table& head = training.head();
  const Column& text = *counted.column;
  LevelValues read =
      read_levels(text.levels, Notations::any, head.decimal_mark, training.options.date_format);
  const Mixture mixture = mixture_of(text, read, counted, head.decimal_mark);
  if (meant_as_numbers(mixture)) {
    if (!read.date_format.empty()) {
      feature.notes.push_back(fmt::format("column {} holds dates ({}), used as days from 1970",
                                          in_quotes(text.name), read.date_format));
    } else if (mixture.formatted) {
      feature.notes.push_back(
          fmt::format("column {} is numeric: {} is read as {}", in_quotes(text.name),
                      in_quotes(text.levels[*mixture.formatted]), read.values[*mixture.formatted]));
    }
    feature.encoding.kind = ColumnKind::number;
    feature.encoding.date_format = read.date_format;
    feature.read = std::move(read);
    feature.counted = std::move(counted);
    return;
  }
  if (training.roles.roles[column] == Role::automatic)
    feature.oddity = judge_text(head, column, counted);
  const std::optional<std::string> lookalike = lookalike_note(text, read);
  if (lookalike) feature.notes.push_back(*lookalike);
  if (feature.oddity != Oddity::none) return;
  make_category(training, column, counted, Merging::final_point, feature);
  if (mixture.number_rows > 0 && !lookalike) {
    const Index word =
        std::find(read.values.begin(), read.values.end(), kUnreadable) - read.values.begin();
    feature.notes.push_back(
        fmt::format("column {} is a category: beside its {} it has text such as {} in {}",
                    in_quotes(text.name), read.date_format.empty() ? "numbers" : "dates",
                    in_quotes(text.levels[word]), count_of(mixture.word_rows, "row")));
  }
}

}  // namespace

Counting first_counting(const TrainingRows& training, Index column) {
  const Role role = training.roles.roles[column];
  if (role == Role::categorical) {
    return training.hash_bits > 0 ? Counting::thinned : Counting::exact;
  }
  const bool is_text = role <= Role::kept && training.head().columns[column].is_text;
  return is_text ? Counting::thinned : Counting::none;
}

LearntFeature learn_feature(const TrainingRows& training, Index column, CountedLevels counted,
                            Counting counting) {
  const Role role = training.roles.roles[column];
  LearntFeature feature = {.encoding = {.name = training.head().columns[column].name}};
  if (counting == Counting::buckets) feature.encoding.hash_bits = training.hash_bits;
  if (role == Role::categorical || counting == Counting::buckets) {
    make_category(training, column, counted, Merging::none, feature);
  } else if (role <= Role::kept && counted.column) {
    learn_from_text(training, column, std::move(counted), feature);
  } else if (role <= Role::kept) {
    feature.encoding.kind = ColumnKind::number;
  }
  return feature;
}

}  // namespace ogive
