#include <fmt/core.h>
#include <ogive/encoder.h>
#include <ogive/errors.h>

#include "engine/table/labelled_rows.h"
#include "engine/table/learn_classes.h"
#include "engine/table/learn_feature.h"
#include "engine/table/levels.h"
#include "engine/table/numbers.h"
#include "engine/table/numeric_cells.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

// Fills in the classes, and returns the rows to learn from.
Rows learn_labels(const Table& table, const ColumnRoles& roles, Encoding& encoding, Notes& notes) {
  if (encoding.task != Task::unlabelled && roles.labels.empty()) {
    throw InputError(fmt::format("{}: say which column to predict with --label; {}", name_of(table),
                                 list_columns(table)));
  }
  Notes left_to_the_encoder;
  std::vector<Cells> labels;
  if (encoding.task != Task::classification) {
    for (const Index label : roles.labels)
      labels.push_back(numeric_cells(table, label, {table.rows}));
    return labelled_rows(table, labels, roles.weight, left_to_the_encoder);
  }
  const TextColumn text(table.columns[roles.labels[0]]);
  std::vector<double> presence;
  for (const bool missing : missing_levels(text->levels))
    presence.push_back(missing ? kMissing : 0);
  labels.emplace_back(*text, std::move(presence));
  Rows rows = labelled_rows(table, labels, roles.weight, left_to_the_encoder);
  encoding.classes =
      learn_classes(table, roles.labels[0], *text, rows, roles.label_as_it_is, notes);
  return rows;
}

std::vector<LearntFeature> learn_features(const TrainingRows& training,
                                          const std::vector<Role>& roles) {
  const Table& table = training.table;
  std::vector<LearntFeature> features(roles.size());
  const auto text_columns = std::count_if(table.columns.begin(), table.columns.end(),
                                          [](const Column& column) { return column.is_text; });
  training.executor.for_each(std::ssize(roles),
                             3.0 * static_cast<double>(table.rows * text_columns), [&](Index i) {
                               if (roles[i] != Role::text)
                                 features[i] = learn_feature(training, i, roles[i]);
                             });
  // One column of free text is work enough to share out by itself.
  for (Index i = 0; i < std::ssize(roles); ++i) {
    if (roles[i] == Role::text) features[i] = learn_feature(training, i, roles[i]);
  }
  return features;
}

void learn_means(const TrainingRows& training, std::optional<Index> weight,
                 std::vector<LearntFeature>& features) {
  std::vector<const Cells*> numbers;
  for (const LearntFeature& feature : features) {
    if (feature.numbers) numbers.push_back(&*feature.numbers);
  }
  std::optional<Cells> weights;
  if (weight) weights = numeric_cells(training.table, *weight, training.rows);
  const auto summaries = summarize(numbers, training.rows, weights, training.executor);
  auto summary = summaries.begin();
  for (Index column = 0; column < std::ssize(features); ++column) {
    if (!features[column].numbers) continue;
    ColumnEncoding& encoding = features[column].encoding;
    if (summary->infinite) fail_at_infinity(training.table, column, training.rows);
    encoding.has_missing = summary->missing > 0;
    encoding.mean = summary->weighted_sum / summary->weight;
    if (summary->weight > 0 && !std::isfinite(encoding.mean)) {
      throw InputError(
          fmt::format("{}: the numbers in column {} are too large to add up; rescale them",
                      name_of(training.table), in_quotes(encoding.name)));
    }
    ++summary;
  }
}

void collect(const Table& table, std::vector<LearntFeature> features, Encoding& encoding,
             Notes& notes) {
  std::vector<std::string> categories;
  std::vector<std::string> empty;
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
  if (categories.empty()) return;
  notes.push_back(fmt::format(
      "categories{}: {}",
      encoding.form == Form::baseline ? ", each with its first level as the baseline" : "",
      quoted_list(categories)));
}

}  // namespace

Encoding learn_encoding(const Table& table, const Roles& roles, const EncodingOptions& options,
                        Notes& notes) {
  check_shape(table);
  const ColumnRoles resolved = resolve_roles(table, roles);
  Encoding encoding = {.task = roles.task,
                       .form = options.form,
                       .has_header = table.has_header,
                       .labels = resolved.labels,
                       .offsets = resolved.offsets,
                       .weight = resolved.weight,
                       .feature_indices = table.feature_indices};
  const Rows rows = learn_labels(table, resolved, encoding, notes);
  const Executor executor(options.runtime);
  const auto feature_count = std::count_if(resolved.roles.begin(), resolved.roles.end(),
                                           [](Role role) { return role <= Role::text; });
  const TrainingRows training = {table, rows, options, executor, feature_count == 1};
  std::vector<LearntFeature> features = learn_features(training, resolved.roles);
  learn_means(training, resolved.weight, features);
  collect(table, std::move(features), encoding, notes);
  return encoding;
}

}  // namespace ogive
