#include <ogive/report.h>

#include <cstdio>

#include "cli/arguments.h"
#include "cli/progress.h"
#include "engine/io/output_file.h"

namespace ogive::cli {
namespace {

constexpr const char* kEstimateExamples =
    R"(  ogive estimate flips.csv --column heads --distribution bernoulli --concentration 2,2
  ogive estimate calls.csv --column count --distribution poisson --shape 2 --rate 1 --json
  ogive estimate people.csv --column height,weight --distribution gaussian --sample 100)";

struct EstimateArguments {
  std::vector<std::string> data;
  TableEstimateOptions options;
  ReadOptions reading;
  bool json = false;
  std::optional<Index> sample;
  std::optional<Index> sample_posterior;
  Index trials = 1;
  Index seed = 0;
};

Status run(EstimateArguments& arguments) {
  check_data_paths(arguments.data, {});
  const bool draws = arguments.sample || arguments.sample_posterior;
  if ((draws && arguments.json) || (arguments.sample && arguments.sample_posterior)) {
    throw OptionError("pass only one of --json, --sample and --sample-posterior");
  }
  // Options are checked before any time is spent on reading.
  const Estimator checked(arguments.options.estimate);
  const RuntimeOptions& runtime = arguments.options.runtime = arguments.reading.runtime;
  OutputFile output("-");
  Progress progress;
  progress.begin("Estimating");
  const TableEstimate result =
      estimate(store_table(arguments.data, arguments.options.reading_roles(), arguments.reading),
               arguments.options);
  progress.finish();

  if (draws) {
    const std::vector<double> values =
        arguments.sample
            ? result.estimator.sample(*arguments.sample, arguments.seed, arguments.trials)
            : result.estimator.sample_posterior(arguments.sample_posterior.value_or(0),
                                                arguments.seed);
    write_draws_csv(result, values, !arguments.sample, output.sink(), runtime);
    std::fputs(notes_text(result.notes).c_str(), stderr);
  } else if (arguments.json) {
    write_estimate_json(result, output.sink());
  } else {
    output.write(estimate_text(result));
  }
  return Status::done;
}

}  // namespace

Command estimate_command() {
  const auto arguments = std::make_shared<EstimateArguments>();
  TableEstimateOptions& options = arguments->options;
  Command command{
      .name = "estimate",
      .summary = "Estimate a distribution's parameters, with a posterior and credible intervals",
      .examples = kEstimateExamples,
      .arguments = {data_argument(arguments->data),
                    argument_for("column", "The column, or several for gaussian and multinomial",
                                 options.columns),
                    argument_for("weight", "A column of row weights, which count as frequencies",
                                 options.weight),
                    json_argument(arguments->json),
                    argument_for("sample", "Instead, write this many new rows from the fit, as CSV",
                                 arguments->sample),
                    argument_for("sample-posterior",
                                 "Instead, write this many draws of the parameters, as CSV",
                                 arguments->sample_posterior),
                    argument_for("trials", "The sum of each sampled multinomial row",
                                 arguments->trials),
                    argument_for("seed", "Seed for the draws", arguments->seed)},
      .run = [arguments] { return run(*arguments); }};
  find_argument(command, "--weight").placeholder = "COLUMN";
  add_options(command, "Options", arguments->reading.runtime);
  add_options(command, "Distribution and prior (flat unless given)", options.estimate);
  std::erase(find_argument(command, "--distribution").choices, "auto");
  add_reading_options(command, arguments->reading);
  return command;
}

}  // namespace ogive::cli
