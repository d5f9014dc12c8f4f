#include "cli/training_arguments.h"

#include <ogive/model_file.h>

#include <algorithm>
#include <utility>

#include "cli/arguments.h"
#include "cli/world.h"

namespace ogive::cli {

void TrainingArguments::add_to(Command& command) {
  command.arguments.push_back(data_argument(data));
  command.arguments.push_back(json_argument(json));
  add_options(command, "Columns (each by name, or by position from 1)", options.roles);
  add_options(command, "Model", options.model);
  add_options(command, "Solver", options.solver);
  command.arguments.push_back(path_argument("--warm-start", "Start from this model", warm_start));
  command.arguments.back().group = "Solver";
  add_reading_options(command, reading);
  command.arguments.push_back(
      argument_for("date-format", "How dates are written, such as %d/%m/%Y", options.date_format));
  command.arguments.back().group = find_argument(command, "--encoding").group;

  find_argument(command, "--model").choices = model_names();
  find_argument(command, "--model").usual = options.model.model;
  find_argument(command, "--weight").placeholder = "COLUMN";
  // As scikit-learn spells it.
  find_argument(command, "--class-weight").set = [this](const std::string& text) {
    if (text == "balanced") {
      options.model.balance_classes = true;
    } else {
      set_option("class-weight", text, options.model.class_weights);
    }
  };
  find_argument(command, "--class-prior").set = [this](const std::string& text) {
    set_option("class-prior", text == "uniform" ? "*=1" : text, options.model.class_priors);
  };
  find_argument(command, "--distribution").choices = choices_of<Distribution>();
  const auto first_bayes = std::ranges::find(command.arguments, "--distribution", &Argument::names);
  for (auto one = first_bayes; one->group == "Model"; ++one) one->group = "Bayes classifiers";
  // Whether a comma separates labels depends on the model, which may come later.
  find_argument(command, "--label").set = [this](auto& text) {
    options.roles.labels.push_back(text);
  };
}

void TrainingArguments::settle() {
  options.validate();
  join_world(options.solver.runtime, reading);
  reading.runtime = options.solver.runtime;
  if (options.reading_roles().task == Task::regression) {
    for (const std::string& text : std::exchange(options.roles.labels, {})) {
      set_option("label", text, options.roles.labels);
    }
  }
  check_data_paths(data, {warm_start.value_or("")});
}

StoredTable TrainingArguments::store() const {
  return store_table(data, options.reading_roles(), reading);
}

TrainingData TrainingArguments::read() {
  if (warm_start) options.warm_start = load_model(*warm_start, reading.runtime);
  return prepare(store(), options);
}

}  // namespace ogive::cli
