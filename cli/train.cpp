#include <ogive/model_file.h>
#include <ogive/predict.h>
#include <ogive/report.h>

#include <cstdio>

#include "cli/arguments.h"
#include "cli/interruption.h"
#include "cli/progress.h"
#include "cli/report_arguments.h"
#include "cli/training_arguments.h"
#include "cli/world.h"
#include "engine/io/output_file.h"
#include "engine/io/safe_text.h"
#include "engine/workflow/bad_values.h"

namespace ogive::cli {
namespace {

constexpr const char* kTrainExamples = R"(  ogive train bank.csv --label y -o bank.json
  ogive train a9a.gz --test a9a.t.gz -C 0.1 --json
  ogive train admissions.csv --label admit --categorical rank --prior none
  ogive train concrete.csv --label strength --model linear --prior laplace --cv 5
  ogive train messages.tsv --label 1 --text 2 --model naive-bayes --cv 10
  ogive train penguins.csv --label species --model gaussian-bayes --shared)";

struct TrainArguments : TrainingArguments {
  std::optional<std::string> output;
  std::vector<std::string> test;
  ReportArguments page;
};

// The page may have a path that the other outputs were not asked for.
std::string page_of(Training training, const TrainingData& data,
                    const std::optional<EncodedTable>& test_rows, std::optional<Evaluation> test,
                    const TrainArguments& arguments) {
  const ReportOptions& options = arguments.page.options();
  if (add_cheap_path(training, data, arguments.options) && test_rows) {
    test = evaluate_training(training, *test_rows, options.runtime);
  }
  return training_html(training, test_rows ? *test_rows : data.rows, options, test);
}

// An unfinished fit can be continued with --warm-start, so it is kept where that costs nothing.
bool may_save(Stop stop, const OutputFile& file) {
  if (stop == Stop::converged) return true;
  return !file.replaces_file() && stop != Stop::no_finite_optimum && stop != Stop::diverged;
}

void check_paths(TrainArguments& arguments) {
  // In "--test TEST DATA", the list of test files has swallowed the data.
  if (arguments.data.empty() && arguments.test.size() == 2) {
    arguments.data = {arguments.test.back()};
    arguments.test.pop_back();
  }
  check_data_paths(arguments.data, arguments.test);
  refuse_to_overwrite("-o", arguments.output, arguments.data, {arguments.options.checkpoint});
  refuse_to_overwrite("-o", arguments.output, arguments.test);
  keep_on_first_rank(arguments.output);
}

Status run(TrainArguments& arguments) {
  check_paths(arguments);
  arguments.settle();
  const RuntimeOptions& runtime = arguments.reading.runtime;
  ReportArguments& page = arguments.page;
  page.open(arguments.data, arguments.test,
            {arguments.output, arguments.warm_start, arguments.options.checkpoint}, runtime);
  OutputFile standard_output("-");
  std::optional<OutputFile> file;
  if (arguments.output) file.emplace(*arguments.output);

  Progress progress;
  progress.begin("Reading");
  const TrainingData data = arguments.read();
  page.options().validate(data.encoder);
  // A fault in the test data is found before the time is spent on training.
  std::optional<EncodedTable> test_rows;
  Table test_places;
  if (!arguments.test.empty()) {
    const StoredTable table =
        store_table(arguments.test, data.encoder.encoding(), arguments.reading);
    test_rows = encode(data.encoder, table, Labels::required, runtime, &test_places);
  }
  progress.begin("Training", arguments.options.expected_fits());
  arguments.options.solver.on_iteration = progress.observer();
  const Training training = train_until_signal(data, arguments.options);
  progress.begin("Finishing");
  std::optional<Evaluation> test;
  if (test_rows) {
    screen_rows(training.model, test_places, data.encoder, *test_rows, runtime);
    test = evaluate_training(training, *test_rows, runtime);
  }
  if (page.wanted()) page.stage(page_of(training, data, test_rows, test, arguments));
  progress.finish();

  const Summary summary = training.model.summary.value_or(Summary{});
  const bool saves = file && may_save(summary.stop, *file);
  if (saves) write_model(training.model, file->sink(), runtime);
  std::optional<OutputFile> standard_error;
  OutputFile& report =
      file && file->is_standard_output() ? standard_error.emplace("/dev/stderr") : standard_output;
  if (arguments.json) {
    write_training_json(training, test, report.sink(), runtime);
  } else {
    report.write(training_text(training, test));
  }
  // Last of all, so that no failure can follow the replacement.
  if (saves) file->stage();
  page.commit();
  if (saves) file->commit();
  if (summary.converged()) {
    if (saves && !arguments.json && !standard_error) {
      std::printf("\nSaved %s\n", printable(*arguments.output).c_str());
    }
    return Status::done;
  }

  std::string message = "not converged: " + summary.reason;
  if (arguments.output) {
    message += fmt::format(" ({} {})", *arguments.output,
                           saves ? "holds the unfinished model" : "was not written");
  }
  if (is_first_rank()) std::fprintf(stderr, "ogive: %s\n", printable(message).c_str());
  return Status::not_converged;
}

}  // namespace

Command train_command() {
  const auto arguments = std::make_shared<TrainArguments>();
  Command command{.name = "train",
                  .summary = "Fit a model, and print its coefficients and metrics",
                  .examples = kTrainExamples,
                  .run = [arguments] { return run(*arguments); }};
  command.arguments = {
      path_argument("-o,--output", "Save the model to this file", arguments->output),
      paths_argument("--test", "Also evaluate on this data", arguments->test)};
  arguments->page.add_to(command);
  arguments->add_to(command);
  add_checkpoint_arguments(command, arguments->options);
  add_options(command, "Cross-validation, and choosing C", arguments->options.tuning);
  return command;
}

}  // namespace ogive::cli
