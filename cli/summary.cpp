#include <ogive/errors.h>
#include <ogive/model_file.h>
#include <ogive/report.h>

#include "cli/arguments.h"
#include "engine/io/output_file.h"
#include "engine/workflow/explanation.h"

namespace ogive::cli {
namespace {

struct SummaryArguments {
  std::optional<std::string> model_path;
  std::optional<double> level;
  bool json = false;
};

Status run(const SummaryArguments& arguments) {
  if (!arguments.model_path) throw OptionError("MODEL is missing: name a model file");
  check_level(arguments.level.value_or(kUsualLevel));
  OutputFile output("-");
  Training training{load_model(*arguments.model_path)};
  training.notes = diagnosis_notes(training.model);
  if (arguments.level) training.model.options.level = arguments.level;
  if (arguments.json) {
    write_training_json(training, {}, output.sink());
  } else {
    output.write(summary_text(training));
  }
  return Status::done;
}

}  // namespace

Command summary_command() {
  const auto arguments = std::make_shared<SummaryArguments>();
  return {.name = "summary",
          .summary = "Print a saved model's coefficients, standard errors and tests",
          .examples =
              "  ogive summary bank.json\n"
              "  ogive summary bank.json --level 0.99 --json",
          .arguments = {model_argument(arguments->model_path),
                        argument_for("level", "The level of intervals, in place of the model's",
                                     arguments->level),
                        json_argument(arguments->json)},
          .run = [arguments] { return run(*arguments); }};
}

}  // namespace ogive::cli
