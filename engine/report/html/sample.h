// The report's second pass: predictions for all rows, or for a seeded sample of bounded size.
#pragma once

#include "engine/report/html/features.h"

namespace ogive::html {

/// Each class has a share of the sample however rare it is, and weights make up for that. A row
/// with a fractional label is one record for each class.
struct Sample {
  /// Labels and predictions in a record.
  Index targets = 1;
  Index outputs = 1;
  /// Each is a weight, the values of two features, the labels and the predictions.
  Vector records = {};
  /// The rows that it stands for, and whether it has them all.
  Index source_rows = 0;
  bool complete = true;

  static constexpr Index kFirstLabel = 3;
  [[nodiscard]] Index stride() const { return kFirstLabel + targets + outputs; }
  [[nodiscard]] Index size() const { return std::ssize(records) / stride(); }

  [[nodiscard]] double weight(Index at) const { return records[at * stride()]; }
  [[nodiscard]] double feature(Index at, Index axis) const {
    return records[at * stride() + 1 + axis];
  }
  [[nodiscard]] double label(Index at, Index target = 0) const {
    return records[at * stride() + kFirstLabel + target];
  }
  [[nodiscard]] Index class_of(Index at) const { return static_cast<Index>(label(at)); }
  /// A class's log-probability, or a target's value.
  [[nodiscard]] double prediction(Index at, Index output) const {
    return records[at * stride() + kFirstLabel + targets + output];
  }

  /// Some numbers of every record, as a matrix.
  [[nodiscard]] MatrixView fields(Index first, Index count) const {
    return MatrixView::strided(records.data() + first, size(), count, stride(), 1);
  }

  /// About `most` records, in proportion to their weights but with some of every class, shuffled.
  [[nodiscard]] std::vector<Index> to_draw(Index most, bool by_class) const;
};

/// What a sample holds as predictions, on the calling thread.
void write_predictions(const TrainedModel& model, const MatrixView& x, const MatrixView& offsets,
                       OutputView out);
/// Roughly, for a row of so many stored features.
double prediction_nanoseconds(const TrainedModel& model, double entries);

/// The size is such that it takes about `effort` of the time that a report may have.
Sample take_sample(const TrainedModel& model, const Dataset& data, const Census& census,
                   const std::vector<Feature>& features, double effort = 1);

}  // namespace ogive::html
