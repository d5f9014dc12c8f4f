#include <ogive/predict.h>
#include <ogive/stream.h>

#include <algorithm>

#include "engine/io/parallel_text.h"
#include "engine/io/safe_text.h"
#include "engine/runtime/buffer.h"
#include "engine/workflow/explanation.h"

namespace ogive {
namespace {

ConstSpan row_of(const MatrixView& values, Index row) {
  return {static_cast<const double*>(values.values) + row * values.columns,
          static_cast<std::size_t>(values.columns)};
}

std::string csv_header(const TrainedModel& model, bool with_intervals) {
  const bool classifies = !model.classes.empty();
  if (!classifies && model.predictor->outputs() == 1) {
    return with_intervals ? "prediction,lower,upper\n" : "prediction\n";
  }
  std::string header = classifies ? "prediction," : "";
  for (const std::string& name : model.output_names()) {
    header += csv_cell((classifies ? "p_" : "prediction_") + name) + ',';
  }
  for (const char* side : {"lower_", "upper_"}) {
    if (!with_intervals) break;
    for (const std::string& name : model.output_names()) header += csv_cell(side + name) + ',';
  }
  header.back() = '\n';
  return header;
}

}  // namespace

Index Predictions::most_likely(Index row) const {
  const ConstSpan probabilities = row_of(values, row);
  return std::ranges::max_element(probabilities) - probabilities.begin();
}

Predictions predict(const TrainedModel& model, const EncodedTable& rows,
                    const RuntimeOptions& runtime) {
  const Index outputs = model.predictor->outputs();
  auto values = std::make_shared<Buffer<double>>(rows.x.rows * outputs);
  model.predictor->predict(rows.x, {values->data(), outputs, 1}, {rows.offsets, runtime});
  return {MatrixView::row_major(values->data(), rows.x.rows, outputs), values};
}

void add_intervals(Predictions& predictions, const TrainedModel& model, const EncodedTable& rows,
                   const IntervalOptions& interval, const RuntimeOptions& runtime) {
  const Index count = rows.x.rows;
  const Index outputs = model.predictor->outputs();
  // Beside the limits, this keeps the values alive.
  const auto storage = std::make_shared<std::pair<Buffer<double>, std::shared_ptr<const void>>>(
      2 * count * outputs, predictions.storage);
  double* const lower = storage->first.data();
  double* const upper = lower + count * outputs;
  write_intervals(required_errors(model), rows.x, {lower, outputs, 1}, {upper, outputs, 1},
                  interval, {rows.offsets, runtime});
  predictions.lower = MatrixView::row_major(lower, count, outputs);
  predictions.upper = MatrixView::row_major(upper, count, outputs);
  predictions.storage = storage;
}

void write_csv_rows(const TrainedModel& model, const Predictions& predictions, const TextSink& sink,
                    const RuntimeOptions& runtime) {
  std::vector<std::string> cells = model.classes;
  for (std::string& cell : cells) cell = csv_cell(cell) + ',';
  const auto append_row = [&](Index row, std::string& text) {
    if (!cells.empty()) text += cells[predictions.most_likely(row)];
    for (const MatrixView* values : {&predictions.values, &predictions.lower, &predictions.upper}) {
      for (const double value : row_of(*values, row)) {
        append_number(text, value);
        text += ',';
      }
    }
    text.back() = '\n';
  };
  write_in_parallel(sink, predictions.values.rows, predictions.values.columns, append_row,
                    Executor(runtime));
}

void write_csv(const TrainedModel& model, const Predictions& predictions, const TextSink& sink,
               const RuntimeOptions& runtime) {
  if (!sink(csv_header(model, predictions.lower.columns > 0))) return;
  write_csv_rows(model, predictions, sink, runtime);
}

}  // namespace ogive
