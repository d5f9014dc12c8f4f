#include <ogive/predict.h>
#include <ogive/stream.h>

#include <algorithm>

#include "engine/data/owned_matrix.h"
#include "engine/io/batches.h"
#include "engine/io/parallel_text.h"
#include "engine/io/safe_text.h"
#include "engine/runtime/memory_limit.h"

namespace ogive {
namespace {

using Method = void (Predictor::*)(const MatrixView&, OutputView, const PredictOptions&) const;

Predictions run(const TrainedModel& model, Method method, const EncodedTable& rows,
                const RuntimeOptions& runtime) {
  const Index outputs = model.predictor->outputs();
  auto values = std::make_shared<Buffer<double>>(rows.x.rows * outputs);
  ((*model.predictor).*method)(rows.x, {values->data(), outputs, 1}, {rows.offsets, runtime});
  return {MatrixView::row_major(values->data(), rows.x.rows, outputs), values};
}

Predictions scores_of(const TrainedModel& model, const EncodedTable& rows,
                      const RuntimeOptions& runtime) {
  const Method method =
      model.classes.empty() ? &Predictor::predict : &Predictor::predict_logarithms;
  return run(model, method, rows, runtime);
}

// Reads only the labels and weights of `rows`.
Metrics metrics_of(const TrainedModel& model, const MatrixView& scores, const EncodedTable& rows,
                   const RuntimeOptions& runtime, bool detailed) {
  const MetricOptions options{.row_weights = rows.weights,
                              .fractional_labels = model.options.fractional_labels,
                              .detailed = detailed,
                              .runtime = runtime};
  if (model.classes.empty()) return regression_metrics(scores, rows.y, options);
  return classification_metrics(scores, rows.y, options);
}

// The encoder and the predictors write float64, row after row.
void append(const MatrixView& rows, OwnedMatrix& matrix) {
  if (rows.absent()) return;
  std::copy_n(static_cast<const double*>(rows.values), rows.rows * rows.columns,
              matrix.add_dense_rows(rows.rows, rows.columns));
}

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
  return run(model, &Predictor::predict, rows, runtime);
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

Metrics evaluate(const TrainedModel& model, const EncodedTable& rows, const RuntimeOptions& runtime,
                 bool detailed) {
  return metrics_of(model, scores_of(model, rows, runtime).values, rows, runtime, detailed);
}

// The AUC ranks all the rows, so their scores are kept: past the limit, in temporary files.
Metrics evaluate_files(const TrainedModel& model, const std::vector<std::string>& paths,
                       Notes& notes, const ReadOptions& options,
                       const std::vector<std::string>& label_columns) {
  const auto limit = limit_memory(std::min(memory_bytes(options), kPassingMemory));
  OwnedMatrix scores;
  OwnedMatrix labels;
  OwnedMatrix weights;
  const auto keep = [&](const EncodedTable& rows) {
    append(scores_of(model, rows, options.runtime).values, scores);
    append(rows.y, labels);
    append(rows.weights, weights);
    return true;
  };
  const Notes met = for_each_batch(model, paths, Labels::required, keep, options, label_columns);
  notes.insert(notes.end(), met.begin(), met.end());
  return metrics_of(model, scores.view(), {.y = labels.view(), .weights = weights.view()},
                    options.runtime, /*detailed=*/true);
}

}  // namespace ogive
