#include <fmt/format.h>
#include <ogive/encoder.h>
#include <ogive/errors.h>

#include <cmath>
#include <functional>

#include "engine/runtime/limits.h"
#include "engine/table/encoder_state.h"
#include "engine/table/hashing.h"
#include "engine/table/match_columns.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

void expect(bool condition, std::string_view fault) {
  if (!condition) throw InputError(fmt::format("the encoding is not valid: {}", fault));
}

void check(const Encoding& encoding) {
  std::vector<Index> special = encoding.labels;
  special.insert(special.end(), encoding.offsets.begin(), encoding.offsets.end());
  if (encoding.weight) special.push_back(*encoding.weight);
  for (const Index column : special) {
    expect(column >= 0 && column < std::ssize(encoding.columns) &&
               encoding.columns[column].kind == ColumnKind::unused,
           "a label, weight or offset is not among the spare columns");
  }
  expect(encoding.cluster.value_or(0) >= 0 &&
             encoding.cluster.value_or(-1) < std::ssize(encoding.columns),
         "the clusters are not a column");
  const bool classifies = encoding.task == Task::classification;
  expect(classifies ? encoding.labels.size() == 1
                    : encoding.labels.empty() == (encoding.task == Task::unlabelled),
         "the labels do not suit the task");
  expect(classifies != encoding.classes.empty(), "the classes do not suit the task");
  for (const ColumnEncoding& column : encoding.columns) {
    expect(column.hash_bits >= 0 && column.hash_bits <= kMostHashBits, "too many hash bits");
    expect(std::isfinite(column.mean), "a mean is not finite");
    expect(column.kind != ColumnKind::category || !column.levels.empty(), "a category is empty");
    expect(column.kind == ColumnKind::unused || !encoding.feature_indices,
           "it has both columns and LIBSVM features");
  }
  if (!encoding.feature_indices) return;
  const auto& [count, first, listed, hash_bits] = *encoding.feature_indices;
  expect(count >= 0 && count <= kMostTerms && (first == 0 || first == 1) &&
             (listed.empty() || std::ssize(listed) == count) &&
             std::adjacent_find(listed.begin(), listed.end(), std::greater_equal()) == listed.end(),
         "the feature indices are out of range or of order");
  expect(hash_bits == 0 || (hash_bits > 0 && hash_bits <= kMostHashBits && first == 0 &&
                            listed.empty() && count == Index{1} << hash_bits),
         "the feature indices do not suit the hash bits");
}

Index term_count(const ColumnEncoding& column, Form form) {
  const Index levels = std::ssize(column.levels);
  if (column.kind == ColumnKind::words) return levels;
  if (form == Form::codes) return 1;
  const Index missing = column.has_missing ? 1 : 0;
  if (column.kind == ColumnKind::number) return 1 + missing;
  return levels + missing - (form == Form::baseline ? 1 : 0);
}

void add_names(const ColumnEncoding& column, Form form, std::vector<std::string>& names) {
  if (column.kind == ColumnKind::words) {
    for (const std::string& word : column.levels) names.push_back(column.name + ":" + word);
  } else if (form == Form::codes || column.kind == ColumnKind::number) {
    names.push_back(column.name);
    if (form != Form::codes && column.has_missing) names.push_back(column.name + " (missing)");
  } else {
    for (std::size_t i = form == Form::baseline ? 1 : 0; i < column.levels.size(); ++i) {
      names.push_back(column.name + "=" + column.levels[i]);
    }
    if (column.has_missing) names.push_back(column.name + "=(missing)");
  }
}

}  // namespace

Encoder::Encoder(Encoding encoding) {
  check(encoding);
  const auto state = std::make_shared<State>(State{std::move(encoding)});
  const Encoding& trained = state->encoding;
  state->classes.emplace(trained.classes, Merging::letter_case);
  if (trained.feature_indices) {
    state->width = trained.feature_indices->count;
    state->blocks.push_back({.source = -1, .count = state->width});
  }
  for (Index i = 0; i < std::ssize(trained.columns); ++i) {
    const ColumnEncoding& column = trained.columns[i];
    if (column.kind == ColumnKind::unused) continue;
    const bool category = column.kind == ColumnKind::category;
    state->blocks.push_back({column.kind, i, state->width, term_count(column, trained.form),
                             category ? std::ssize(column.levels) : 0});
    state->levels.emplace_back(column.levels, category ? Merging::final_point : Merging::none);
    state->width += state->blocks.back().count;
  }
  if (state->width > kMostTerms) {
    throw InputError(
        fmt::format("the columns make {} terms, and the limit is {}", state->width, kMostTerms));
  }
  state_ = state;
}

const Encoding& Encoder::encoding() const { return state_->encoding; }
Index Encoder::width() const { return state_->width; }
const std::vector<TermBlock>& Encoder::blocks() const { return state_->blocks; }

std::vector<std::string> Encoder::term_names() const {
  std::vector<std::string> names;
  names.reserve(width());
  if (const auto& indices = encoding().feature_indices) {
    for (Index i = 0; i < width(); ++i) names.push_back(fmt::to_string(indices->of_column(i)));
  }
  for (const ColumnEncoding& column : encoding().columns) {
    if (column.kind != ColumnKind::unused) add_names(column, encoding().form, names);
  }
  return names;
}

std::vector<bool> Encoder::indicator_columns() const {
  std::vector<bool> flags(width(), !encoding().feature_indices);
  for (const TermBlock& block : blocks()) {
    if (block.kind == ColumnKind::number && block.count > 0) flags[block.first] = false;
  }
  return flags;
}

Index EncodingJob::require(Index trained_column) const {
  if (matches[trained_column] != kNoColumn) return matches[trained_column];
  const std::vector<Index>& labels = state.encoding.labels;
  const bool label = std::count(labels.begin(), labels.end(), trained_column) > 0;
  throw InputError(fmt::format("{} lacks the {} {} that the model was trained on; {}",
                               name_of(table), label ? "label column" : "column",
                               in_quotes(state.encoding.columns[trained_column].name),
                               list_columns(table)));
}

}  // namespace ogive
