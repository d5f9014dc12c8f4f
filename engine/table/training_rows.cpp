#include "engine/table/training_rows.h"

#include <fmt/format.h>
#include <ogive/errors.h>

#include <numeric>

#include "engine/table/hashing.h"
#include "engine/table/levels.h"
#include "engine/table/numbers.h"
#include "engine/table/numeric_cells.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

Index checked_hash_bits(const Roles& roles) {
  if (roles.hash_bits && (*roles.hash_bits < 1 || *roles.hash_bits > kMostHashBits)) {
    throw OptionError(
        fmt::format("--hash-bits must be from 1 to {}, not {}", kMostHashBits, *roles.hash_bits));
  }
  return roles.hash_bits.value_or(0);
}

std::vector<std::string> missing_spellings(const std::vector<std::string>& levels) {
  const std::vector<bool> missing = missing_levels(levels);
  std::vector<std::string> spellings;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (missing[i]) spellings.push_back(levels[i]);
  }
  return spellings;
}

// As `TextColumn` spells them, so that 1.50 in one piece and the number 1.5 in another are one.
std::vector<std::string> with_shortest_numbers(std::vector<std::string> levels, char decimal) {
  for (std::string& level : levels) {
    if (const auto value = level_value(level, decimal)) level = spelling_of(*value, decimal);
  }
  return levels;
}

}  // namespace

TrainingRows::TrainingRows(const Pieces& pieces, const Roles& given, const EncodingOptions& how)
    : options(how),
      executor(how.runtime),
      peers(how.runtime),
      hash_bits(checked_hash_bits(given)),
      pieces_(pieces),
      survey_(survey(pieces, hash_bits, peers)),
      roles(resolve_roles(head(), given)),
      classifies_(given.task == Task::classification) {
  if (!how.date_format.empty() && how.date_format.find('%') == std::string::npos) {
    throw OptionError(fmt::format("--date-format takes a strptime pattern such as %d/%m/%Y, not {}",
                                  in_quotes(how.date_format)));
  }
  if (given.task != Task::unlabelled && roles.labels.empty()) {
    throw InputError(fmt::format("{}: say which column to predict with --label; {}",
                                 name_of(head()), list_columns(head())));
  }
  if (classifies_ && is_whole()) {
    whole_label_ =
        std::make_shared<TextColumn>(pieces.only()->columns[roles.labels[0]], head().decimal_mark);
    missing_labels_ = missing_spellings((*whole_label_)->levels);
  } else if (classifies_) {
    LevelCounts labels(/*may_thin=*/true);
    pieces.for_each([&](const Table& piece) {
      add_levels(piece, {}, roles.labels[0], Counting::thinned, labels);
    });
    merge_ranks(peers, labels);
    missing_labels_ = missing_spellings(std::move(labels).finish({}).column->levels);
  }
  pieces.for_each([&](const Table& piece) {
    Rows rows = rows_of(piece, skipped_);
    if (is_whole()) whole_rows_ = std::move(rows);
  });
  merge_ranks(peers, skipped_);
  skipped_.require_some(name_of(head()));
}

Rows TrainingRows::rows_of(const Table& piece, SkippedRows& skipped) const {
  std::vector<Cells> labels;
  if (!classifies_) {
    for (const Index label : roles.labels)
      labels.push_back(numeric_cells(piece, label, {piece.rows}));
    return labelled_rows(piece, labels, roles.weight, skipped);
  }
  const TextColumn text =
      whole_label_ ? *whole_label_ : TextColumn(piece.columns[roles.labels[0]], piece.decimal_mark);
  std::vector<double> presence;
  for (const std::string& level : text->levels) {
    presence.push_back(std::ranges::count(missing_labels_, level) > 0 ? kMissing : 0);
  }
  labels.emplace_back(*text, std::move(presence));
  return labelled_rows(piece, labels, roles.weight, skipped);
}

void TrainingRows::for_each(const Visit& visit) const {
  if (whole_rows_) return visit(*pieces_.only(), *whole_rows_);
  pieces_.for_each([&](const Table& piece) {
    SkippedRows known;
    visit(piece, count() == skipped_.rows ? Rows{piece.rows} : rows_of(piece, known));
  });
}

void TrainingRows::fail_where(const Visit& check) const {
  for_each(check);
  std::ignore = peers.any(false);  // Throws what another rank did.
  throw InputError(fmt::format("{} changed while it was read", name_of(head())));
}

void TrainingRows::add_levels(const Table& piece, const Rows& rows, Index column, Counting how,
                              LevelCounts& total) const {
  const TextColumn text(piece.columns[column], piece.decimal_mark);
  const std::vector<Index> counts = ogive::count_levels(*text, rows);
  if (how == Counting::buckets) {
    total.add(buckets_of(text->levels, piece.decimal_mark, hash_bits), counts);
  } else if (survey_.mixed[column]) {
    total.add(with_shortest_numbers(text->levels, piece.decimal_mark), counts);
  } else {
    total.add(text->levels, counts);
  }
}

std::vector<CountedLevels> TrainingRows::count_levels(const std::vector<Counting>& wanted) const {
  std::vector<CountedLevels> result(wanted.size());
  std::vector<Index> columns;
  std::vector<LevelCounts> totals;
  for (Index i = 0; i < std::ssize(wanted); ++i) {
    if (wanted[i] == Counting::none) continue;
    columns.push_back(i);
    totals.emplace_back(wanted[i] == Counting::thinned);
  }
  if (columns.empty()) return result;
  for_each([&](const Table& piece, const Rows& rows) {
    const auto nanoseconds = static_cast<double>(3 * piece.rows * std::ssize(columns));
    executor.for_each(std::ssize(columns), nanoseconds, [&](Index at) {
      const Index i = columns[at];
      if (!is_whole() || wanted[i] == Counting::buckets) {
        return add_levels(piece, rows, i, wanted[i], totals[at]);
      }
      // There is nothing to merge, so the levels stay where they are.
      const auto text = whole_label_ && i == roles.labels[0]
                            ? whole_label_
                            : std::make_shared<TextColumn>(piece.columns[i], piece.decimal_mark);
      result[i] = {{text, &**text}, ogive::count_levels(**text, rows)};
      result[i].rows = std::accumulate(result[i].counts.begin(), result[i].counts.end(), Index{0});
    });
  });
  merge_ranks(peers, totals);
  for (std::size_t at = 0; at < columns.size(); ++at) {
    CountedLevels& counted = result[columns[at]];
    if (!counted.column) counted = std::move(totals[at]).finish(head().columns[columns[at]].name);
  }
  return result;
}

}  // namespace ogive
