#include <fmt/core.h>
#include <ogive/errors.h>

#include <cmath>

#include "engine/table/level_index.h"
#include "engine/table/missing_spellings.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"
#include "engine/workflow/export/onnx_parts.h"

namespace ogive::onnx {
namespace {

// ONNX compares strings byte for byte, so it is told the likely spellings of each level.
std::vector<std::string> likely_spellings(const std::vector<std::string>& levels) {
  std::set<std::string> spellings(kMissingCells.begin(), kMissingCells.end());
  for (const std::string_view spelling : kMissingNumbers) spellings.emplace(spelling);
  for (const std::string& level : levels) {
    spellings.insert(level);
    if (const auto value = level_value(level, '.')) {
      spellings.insert({fmt::format("{}", *value), fmt::format("{}.0", *value)});
      continue;
    }
    std::string text = folded(level);
    spellings.insert({text, level + '.', level.substr(0, level.find_last_not_of('.') + 1)});
    const auto raise = [](char& c) {
      c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    };
    if (!text.empty()) raise(text[0]);
    spellings.insert(text);
    for (char& c : text) raise(c);
    spellings.insert(text);
  }
  return {spellings.begin(), spellings.end()};
}

// The encoder's own look-up says what each spelling means.
Value level_positions(Graph& graph, const Value& text, const std::vector<std::string>& levels) {
  const Column spellings{.is_text = true, .levels = likely_spellings(levels)};
  const std::vector<double> meanings =
      LevelIndex(levels, Merging::final_point).positions(spellings, '.');
  std::vector<std::string> keys;
  std::vector<Index> positions;
  for (std::size_t at = 0; at < meanings.size(); ++at) {
    if (meanings[at] == LevelIndex::kUnseen) continue;
    keys.push_back(spellings.levels[at]);
    positions.push_back(std::isnan(meanings[at]) ? std::ssize(levels)
                                                 : static_cast<Index>(meanings[at]));
  }
  return graph.node("LabelEncoder", {graph.reshape(text, {kAny})},
                    {{"keys_strings", keys},
                     {"values_int64s", positions},
                     {"default_int64", std::ssize(levels) + 1}});
}

Inputs one_matrix(Graph& graph, const TrainedModel& model, Notes& notes) {
  const Index width = model.predictor->columns();
  if (model.encoder) {
    const FeatureIndices& indices = model.encoder->encoding().feature_indices.value();
    if (indices.hash_bits > 0) {
      notes.push_back(fmt::format("the input holds the sum for each index modulo {}", width));
    }
    notes.push_back(indices.listed.empty()
                        ? fmt::format("the input's first column is index {}", indices.first)
                        : "the input's columns are the indices that the file's metadata lists");
  }
  const Value features = graph.input({"features", Element::float64, {kRows, width}});
  return {{{.block = {.count = width}, .value = features}}};
}

}  // namespace

Inputs add_inputs(Graph& graph, const TrainedModel& model, Notes& notes) {
  if (!model.encoder || model.encoder->encoding().feature_indices) {
    return one_matrix(graph, model, notes);
  }
  const Encoding& encoding = model.encoder->encoding();
  const auto declare = [&](const ColumnEncoding& column) {
    if (column.kind == ColumnKind::words) {
      throw InputError(fmt::format(
          "an ONNX model cannot split column {} into words as Ogive does; train without it",
          in_quotes(column.name)));
    }
    if (column.hash_bits > 0) {
      throw InputError(fmt::format("an ONNX model cannot hash column {}; train without --hash-bits",
                                   in_quotes(column.name)));
    }
    if (!column.date_format.empty()) {
      notes.push_back(fmt::format("the input {} counts days from 1970", in_quotes(column.name)));
    }
    const bool text = column.kind == ColumnKind::category;
    return graph.input({column.name, text ? Element::string : Element::float64, {kRows, 1}});
  };
  // The inputs come first, so that no other value takes a column's name.
  Inputs inputs;
  for (const TermBlock& block : model.encoder->blocks()) {
    const ColumnEncoding& column = encoding.columns[block.source];
    inputs.columns.push_back({block, &column, declare(column)});
  }
  for (const Index at : encoding.offsets) inputs.offsets.push_back(declare(encoding.columns[at]));
  for (InputColumn& column : inputs.columns) {
    if (column.block.kind != ColumnKind::category) continue;
    column.value = level_positions(graph, column.value, column.encoding->levels);
  }
  return inputs;
}

}  // namespace ogive::onnx
