// Model files, and LIBLINEAR's. Whatever loads goes through every command that takes a model.
#include <ogive/export.h>
#include <ogive/html_report.h>
#include <ogive/inference.h>
#include <ogive/model_file.h>
#include <ogive/predict.h>

#include "engine/workflow/explanation.h"
#include "tests/fuzz/harness.h"

namespace ogive::fuzzing {
namespace {

void summarise(const TrainedModel& model) {
  const Training training = {model, diagnosis_notes(model)};
  summary_text(training);
  write_training_json(training, {}, discard, serial());
}

// An array reaches the parameters even if the encoding suits no file.
void predict_array(const TrainedModel& model) {
  const Index columns = model.predictor->columns();
  std::vector<double> cells(columns, 0);
  cells.resize(2 * columns, 1);
  const EncodedTable rows = {.x = MatrixView::row_major(cells.data(), 2, columns)};
  Predictions predictions = predict(model, rows, serial());
  attempt([&] { add_intervals(predictions, model, rows, {}, serial()); });
  write_csv(model, predictions, discard, serial());
}

void report(const TrainedModel& model, const std::string& path) {
  const Table table = read_table({path}, model, {.runtime = serial()});
  const EncodedTable rows = encode(model, table, Labels::required, serial());
  evaluation_html(model, {evaluate(model, rows, serial())}, rows, {.runtime = serial()});
}

void use(const TrainedModel& model, std::size_t variant) {
  const bool libsvm = model.encoder && model.encoder->encoding().feature_indices;
  const std::string rows = libsvm ? "rows.libsvm" : "rows.csv";
  attempt([&] { summarise(model); });
  attempt([&] { predict_array(model); });
  attempt([&] { use_on(model, rows); });
  attempt([&] { write_model(model, discard, serial()); });
  for (const ExportFormat format : {ExportFormat::onnx, ExportFormat::liblinear}) {
    attempt([&] { write_export(model, format, discard); });
  }
  if (variant % 16 == 0) attempt([&] { report(model, rows); });
}

}  // namespace
}  // namespace ogive::fuzzing

void fuzz(std::string_view input) {
  using namespace ogive::fuzzing;
  attempt([&] { use(ogive::parse_model(input, serial()), input.size()); });
}
