#include <fmt/core.h>
#include <ogive/errors.h>

#include <cmath>

#include "engine/table/learn_feature.h"
#include "engine/table/numeric_cells.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

// The encoder sees one piece at a time, so each must show by itself how its numbers are written.
void check_notation(const Table& piece, Index column, const LevelValues& own, char decimal) {
  if (own.decimal == decimal) return;
  const Column& text = piece.columns[column];
  const LevelValues right = read_levels(text.levels, Notations::numbers, decimal, {});
  for (Index level = 0; level < std::ssize(text.levels); ++level) {
    if (std::isnan(own.values[level]) || own.values[level] == right.values[level]) continue;
    fail_at(piece, row_of_level(text, {piece.rows}, level), column,
            fmt::format("{} reads two ways; give the decimal mark with --decimal . or --decimal ,",
                        in_quotes(text.levels[level])));
  }
}

Cells cells_of(const TrainingRows& training, const Table& piece, const Rows& rows, Index column,
               const LearntFeature& feature) {
  const Column& source = piece.columns[column];
  const LevelValues& whole = feature.read;
  if (!source.is_text) return numeric_cells(piece, column, rows, whole.date_format);
  if (training.is_whole()) {
    check_readable(piece, column, rows, whole, true);
    return {source, whole.values};
  }
  const bool dates = !whole.date_format.empty();
  LevelValues read = read_levels(source.levels, dates ? Notations::dates : Notations::numbers,
                                 piece.decimal_mark, whole.date_format);
  if (read.date_format.empty()) read.date_format = whole.date_format;
  if (!whole.rival_format.empty()) {
    const std::string& disputed = feature.counted.column->levels[whole.disputed_level];
    read.disputed_level = std::ranges::find(source.levels, disputed) - source.levels.begin();
    if (read.disputed_level < std::ssize(source.levels)) read.rival_format = whole.rival_format;
  }
  check_readable(piece, column, rows, read, true);
  if (!dates && feature.counted.column) check_notation(piece, column, read, whole.decimal);
  return {source, std::move(read.values)};
}

struct Found {
  NumberSummary summary = {};
  KeyEvidence evidence = {};

  void fields(auto& visit) { visit(summary, evidence); }
  void merge(const Found& later) {
    summary.merge(later.summary);
    evidence.merge(later.evidence);
  }
};

bool may_be_identifier(const TrainingRows& training, Index column, const LearntFeature& feature) {
  return training.roles.roles[column] == Role::automatic && feature.encoding.date_format.empty();
}

std::vector<Found> find_all(const TrainingRows& training, const std::vector<Index>& columns,
                            const std::vector<LearntFeature>& features) {
  std::vector<Found> found;
  found.reserve(columns.size());
  for (const Index column : columns) found.push_back({.evidence = {training.head(), column}});
  training.for_each([&](const Table& piece, const Rows& rows) {
    std::vector<std::optional<Cells>> cells(columns.size());
    double levels = 0;
    for (const Index i : columns) levels += static_cast<double>(piece.columns[i].levels.size());
    training.executor.for_each(std::ssize(columns), 100 * levels, [&](Index at) {
      const Index i = columns[at];
      const Cells& own = cells[at].emplace(cells_of(training, piece, rows, i, features[i]));
      if (may_be_identifier(training, i, features[i])) found[at].evidence.add(own, piece.rows);
    });
    std::vector<const Cells*> numbers;
    numbers.reserve(cells.size());
    for (const std::optional<Cells>& one : cells) numbers.push_back(&one.value());
    std::optional<Cells> weights;
    if (const auto weight = training.roles.weight) weights = numeric_cells(piece, *weight, rows);
    const auto summaries = summarize(numbers, rows, weights, training.executor);
    for (std::size_t at = 0; at < columns.size(); ++at) {
      if (summaries[at].out_of_range) fail_out_of_range(piece, columns[at], *numbers[at], rows);
      found[at].summary.merge(summaries[at]);
    }
  });
  merge_ranks(training.peers, found);
  return found;
}

}  // namespace

void learn_numbers(const TrainingRows& training, std::vector<LearntFeature>& features) {
  std::vector<Index> columns;
  for (Index i = 0; i < std::ssize(features); ++i) {
    if (features[i].encoding.kind == ColumnKind::number) columns.push_back(i);
  }
  if (columns.empty()) return;
  const bool one_feature = std::ranges::count_if(training.roles.roles,
                                                 [](Role role) { return role <= Role::text; }) == 1;
  std::vector<Found> found = find_all(training, columns, features);
  for (std::size_t at = 0; at < columns.size(); ++at) {
    LearntFeature& feature = features[columns[at]];
    ColumnEncoding& encoding = feature.encoding;
    if (may_be_identifier(training, columns[at], feature)) {
      feature.oddity = found[at].evidence.judge(training.head(), columns[at], one_feature);
    }
    if (feature.oddity != Oddity::none) {
      encoding.kind = ColumnKind::unused;
      continue;
    }
    const NumberSummary& summary = found[at].summary;
    encoding.has_missing = summary.missing > 0;
    encoding.mean = summary.weighted_sum / summary.weight;
    if (summary.weight > 0 && !std::isfinite(encoding.mean)) {
      throw InputError(
          fmt::format("{}: the numbers in column {} are too large to add up; rescale them",
                      name_of(training.head()), in_quotes(encoding.name)));
    }
  }
}

}  // namespace ogive
