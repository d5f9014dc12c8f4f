// `predict` and `evaluate`.
#include <ogive/errors.h>
#include <ogive/inference.h>
#include <ogive/model_file.h>
#include <ogive/predict.h>
#include <ogive/report.h>
#include <ogive/stream.h>

#include <cstdio>
#include <utility>

#include "cli/arguments.h"
#include "cli/progress.h"
#include "cli/report_arguments.h"
#include "engine/io/output_file.h"

namespace ogive::cli {
namespace {

struct UseArguments {
  std::optional<std::string> model_path;
  std::vector<std::string> data;
  std::vector<std::string> labels;
  ReadOptions reading;
  std::optional<std::string> output;
  bool json = false;
  std::optional<Interval> interval;
  std::optional<double> level;
  ReportArguments report;

  void add_to(Command& command) {
    command.arguments.insert(
        command.arguments.end(),
        {model_argument(model_path), data_argument(data),
         argument_for("label", "For a model fitted on an array: the column of labels", labels)});
    add_options(command, "Options", reading.runtime);
    add_reading_options(command, reading);
  }

  // Returns the model's path.
  [[nodiscard]] std::string check() const {
    if (!model_path) throw OptionError("MODEL and DATA are missing: name a model file, then data");
    check_data_paths(data, {*model_path});
    return *model_path;
  }

  // The --label that training had may be given again, and says nothing new.
  TrainedModel load(const std::string& path) {
    TrainedModel model = load_model(path, reading.runtime);
    if (!model.encoder) return model;
    const Encoding& trained = model.encoder->encoding();
    for (const Index label : trained.labels) std::erase(labels, trained.columns[label].name);
    return model;
  }

  [[nodiscard]] EncodedTable read_all(const TrainedModel& model) const {
    const RuntimeOptions& runtime = reading.runtime;
    if (!model.encoder || !labels.empty()) {
      return encode(model, read_table(data, model, reading, labels), Labels::required, runtime,
                    labels);
    }
    return encode(model, store_table(data, model.encoder->encoding(), reading), Labels::required,
                  runtime);
  }
};

Status run_predict(UseArguments& arguments) {
  const std::string model_path = arguments.check();
  refuse_to_overwrite("-o", arguments.output, arguments.data, {model_path});
  if (arguments.level && !arguments.interval) throw OptionError("--level needs --interval");
  const RuntimeOptions& runtime = arguments.reading.runtime;
  OutputFile file(arguments.output.value_or("-"));

  Progress progress;
  progress.begin("Predicting");
  const TrainedModel model = arguments.load(model_path);
  bool wanted = true;
  const TextSink sink = [&](std::string_view text) { return wanted = file.write(text); };
  auto write = write_csv;
  const auto use = [&](const EncodedTable& rows) {
    Predictions predictions = predict(model, rows, runtime);
    if (arguments.interval) {
      const double level = arguments.level.value_or(model.options.level.value_or(kUsualLevel));
      add_intervals(predictions, model, rows, {*arguments.interval, level}, runtime);
    }
    if (file.is_standard_output()) progress.finish();
    std::exchange(write, write_csv_rows)(model, predictions, sink, runtime);
    return wanted;
  };
  const Notes notes = for_each_batch(model, arguments.data, Labels::unused, use, arguments.reading,
                                     arguments.labels);
  progress.finish();
  file.commit();
  if (wanted) std::fputs(notes_text(notes).c_str(), stderr);
  return Status::done;
}

Status run_evaluate(UseArguments& arguments) {
  const std::string model_path = arguments.check();
  ReportArguments& report = arguments.report;
  report.open(arguments.data, {}, {model_path}, arguments.reading.runtime);
  OutputFile output("-");
  Progress progress;
  progress.begin("Evaluating");
  const TrainedModel model = arguments.load(model_path);
  Evaluation evaluation;
  if (report.wanted()) {
    const EncodedTable rows = arguments.read_all(model);
    evaluation = {evaluate(model, rows, arguments.reading.runtime), rows.notes};
    report.stage(evaluation_html(model, evaluation, rows, report.options()));
  } else {
    evaluation.metrics = evaluate_files(model, arguments.data, evaluation.notes, arguments.reading,
                                        arguments.labels);
  }
  progress.finish();

  if (arguments.json) {
    write_evaluation_json(model, evaluation, output.sink());
  } else {
    output.write(evaluation_text(model, evaluation));
  }
  report.commit();
  return Status::done;
}

}  // namespace

Command predict_command() {
  const auto arguments = std::make_shared<UseArguments>();
  Command command{
      .name = "predict",
      .summary = "Write each row's prediction and class probabilities as CSV",
      .examples =
          "  ogive predict bank.json new.csv -o predictions.csv\n"
          "  zcat new.csv.gz | ogive predict bank.json - | head",
      .arguments = {path_argument("-o,--output", "Write to this file", arguments->output),
                    argument_for("interval",
                                 "Add limits for each probability or mean, or for a new value",
                                 arguments->interval),
                    argument_for("level", "The level of intervals, in place of the model's",
                                 arguments->level)},
      .run = [arguments] { return run_predict(*arguments); }};
  arguments->add_to(command);
  return command;
}

Command evaluate_command() {
  const auto arguments = std::make_shared<UseArguments>();
  Command command{.name = "evaluate",
                  .summary = "Measure a model on labelled data",
                  .examples =
                      "  ogive evaluate bank.json held-out.csv\n"
                      "  ogive evaluate a9a.json a9a.t.gz --json",
                  .arguments = {json_argument(arguments->json)},
                  .run = [arguments] { return run_evaluate(*arguments); }};
  arguments->report.add_to(command);
  arguments->add_to(command);
  return command;
}

}  // namespace ogive::cli
