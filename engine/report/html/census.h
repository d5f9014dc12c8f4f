// The report's first pass over the rows: how much each class weighs, and how the terms vary.
#pragma once

#include <ogive/trained_model.h>

#include "engine/data/dataset.h"

namespace ogive::html {

struct Census {
  /// For each class, or for all rows together where labels are not classes: the rows that have
  /// weight, and their weight.
  Vector rows = {};
  Vector weights = {};

  /// A slot is a term, or one level of a Bayes model's categorical term, so that slots match the
  /// terms of `named_weights`. Where each term's slots begin, and then the end.
  std::vector<Index> starts = {};
  /// For each slot. With many rows, these come from a sample.
  Vector means = {};
  Vector deviations = {};
  /// The share of a slot's variance that lies between classes. Only for a model without weights.
  Vector separations = {};
};

/// Whether the label is the position of one class.
inline bool has_plain_classes(const TrainedModel& model) {
  return !model.classes.empty() && !model.options.fractional_labels;
}

/// Calls `use(row, class, weight)` for each row that has weight. The class is 0 unless
/// `has_plain_classes`.
template <class Use>
void for_each_labelled_row(const TrainedModel& model, const Shard& shard, const Use& use) {
  constexpr Index kRun = 512;
  const auto classes = static_cast<double>(has_plain_classes(model) ? model.classes.size() : 1);
  Vector labels(kRun, 0);
  Vector weights(kRun, 1);
  for (Index first = 0; first < shard.rows.count; first += kRun) {
    const kernels::RowSet rows = shard.rows.part(first, std::min(kRun, shard.rows.count - first));
    if (classes > 1) kernels::gather(shard.targets, 0, rows, labels.data());
    if (!shard.weights.absent()) kernels::gather(shard.weights, 0, rows, weights.data());
    for (Index at = 0; at < rows.count; ++at) {
      if (weights[at] > 0 && labels[at] >= 0 && labels[at] < classes) {
        use(rows[at], static_cast<Index>(labels[at]), weights[at]);
      }
    }
  }
}

/// Without `terms`, it reads only labels and weights, and fills in only `rows` and `weights`.
Census take_census(const TrainedModel& model, const Dataset& data, bool terms);

}  // namespace ogive::html
