#include "engine/table/learn_encoding.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <cmath>

#include "engine/table/learn_classes.h"
#include "engine/table/learn_feature.h"
#include "engine/table/wording.h"
#include "engine/table/words.h"

namespace ogive {
namespace {

// The first count also finds the classes.
std::vector<LearntFeature> learn_from_levels(const TrainingRows& training, Encoding& encoding,
                                             Notes& notes) {
  const Index width = std::ssize(training.roles.roles);
  std::vector<Counting> wanted(width);
  for (Index i = 0; i < width; ++i) wanted[i] = first_counting(training, i);
  const bool classifies = encoding.task == Task::classification;
  if (classifies) wanted[encoding.labels[0]] = Counting::thinned;
  std::vector<CountedLevels> counted = training.count_levels(wanted);
  if (classifies) encoding.classes = learn_classes(training, counted[encoding.labels[0]], notes);

  std::vector<LearntFeature> features(width);
  for (bool first = true;; first = false) {
    double levels = 0;
    for (const CountedLevels& one : counted) levels += static_cast<double>(one.counts.size());
    training.executor.for_each(width, 200 * levels, [&](Index i) {
      if (!first && wanted[i] == Counting::none) return;
      features[i] = learn_feature(training, i, std::move(counted[i]), wanted[i]);
      wanted[i] = features[i].recount;
    });
    if (std::ranges::count(wanted, Counting::none) == width) return features;
    counted = training.count_levels(wanted);
  }
}

// One column of free text is work enough to share out by itself.
void learn_vocabulary(const TrainingRows& training, Index column, ColumnEncoding& encoding) {
  LevelCounts vocabulary;
  training.for_each([&](const Table& piece, const Rows& rows) {
    const TextColumn text(piece.columns[column], piece.decimal_mark);
    std::vector<std::string> words =
        learn_words(text->levels, count_levels(*text, rows), training.hash_bits, training.executor);
    if (training.is_whole()) {
      encoding.levels = std::move(words);
    } else {
      vocabulary.add(words, std::vector<Index>(words.size()));
    }
  });
  merge_ranks(training.peers, vocabulary);
  if (!training.is_whole()) encoding.levels = std::move(vocabulary).finish({}).column->levels;
  std::sort(encoding.levels.begin(), encoding.levels.end());
  encoding.kind = ColumnKind::words;
  encoding.hash_bits = training.hash_bits;
}

void collect(const Table& table, std::vector<LearntFeature> features, Encoding& encoding,
             Notes& notes) {
  std::vector<std::string> categories;
  std::vector<std::string> empty;
  std::vector<std::string> hashed;
  std::optional<Index> free_text;
  bool any_used = false;
  for (Index i = 0; i < std::ssize(features); ++i) {
    ColumnEncoding& column = encoding.columns.emplace_back(std::move(features[i].encoding));
    notes.insert(notes.end(), features[i].notes.begin(), features[i].notes.end());
    if (features[i].oddity != Oddity::none) {
      const bool words = features[i].oddity == Oddity::free_text;
      if (words) free_text = i;
      notes.push_back(fmt::format("left out column {}, which looks like {}; pass {} {} to use it",
                                  in_quotes(column.name), words ? "free text" : "an identifier",
                                  words ? "--text" : "--keep", as_argument(table, i)));
    }
    if (column.kind == ColumnKind::unused) continue;
    if (column.kind == ColumnKind::number ? std::isnan(column.mean) : column.levels.empty()) {
      empty.push_back(column.name);
      column = {.name = column.name};
    }
    if (column.hash_bits > 0) hashed.push_back(column.name);
    if (column.kind == ColumnKind::category) categories.push_back(column.name);
    any_used = any_used || column.kind != ColumnKind::unused;
  }
  if (!any_used && free_text) {
    throw InputError(fmt::format(
        "{}: column {} is free text, and there is no other feature; pass --text {} to count its "
        "words",
        name_of(table), in_quotes(table.columns[*free_text].name), as_argument(table, *free_text)));
  }
  if (!empty.empty()) notes.push_back("left out, with no values: " + quoted_list(empty));
  if (!hashed.empty()) notes.push_back("hashed into numbered buckets: " + quoted_list(hashed));
  if (const auto& indices = encoding.feature_indices; indices && indices->hash_bits > 0) {
    notes.push_back(fmt::format("each index is taken modulo {}", indices->count));
  }
  if (categories.empty()) return;
  notes.push_back(fmt::format(
      "categories{}: {}",
      encoding.form == Form::baseline ? ", each with its first level as the baseline" : "",
      quoted_list(categories)));
}

Encoding learn(const TrainingRows& training, Task task, Notes& notes) {
  const ColumnRoles& roles = training.roles;
  Encoding encoding = {.task = task,
                       .form = training.options.form,
                       .has_header = training.head().has_header,
                       .labels = roles.labels,
                       .offsets = roles.offsets,
                       .weight = roles.weight,
                       .cluster = roles.cluster,
                       .feature_indices = training.head().feature_indices};
  std::vector<LearntFeature> features = learn_from_levels(training, encoding, notes);
  learn_numbers(training, features);
  for (Index i = 0; i < std::ssize(features); ++i) {
    if (roles.roles[i] == Role::text) learn_vocabulary(training, i, features[i].encoding);
  }
  collect(training.head(), std::move(features), encoding, notes);
  return encoding;
}

}  // namespace

Encoding learn_encoding(const Pieces& pieces, const Roles& roles, const EncodingOptions& options,
                        Notes& notes) {
  return Peers(options.runtime).together([&] {
    return learn(TrainingRows(pieces, roles, options), roles.task, notes);
  });
}

Encoding learn_encoding(const Table& table, const Roles& roles, const EncodingOptions& options,
                        Notes& notes) {
  return learn_encoding(Pieces(table), roles, options, notes);
}

}  // namespace ogive
