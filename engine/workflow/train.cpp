#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/predict.h>
#include <ogive/stream.h>
#include <ogive/train.h>

#include <algorithm>

#include "engine/runtime/peers.h"
#include "engine/table/encode_pieces.h"
#include "engine/table/learn_encoding.h"
#include "engine/table/wording.h"
#include "engine/workflow/bad_values.h"
#include "engine/workflow/bayes_columns.h"
#include "engine/workflow/checkpoint.h"
#include "engine/workflow/family.h"
#include "engine/workflow/option_fields.h"
#include "engine/workflow/regression.h"
#include "kernels/rows.h"

namespace ogive {
namespace {

template <class Options>
void refuse_unused(const Options& options, const Family& family) {
  for_each_changed_option(options, [&](std::string_view name, const auto& /*field*/) {
    if (name != "model" && std::ranges::find(family.options, name) == family.options.end()) {
      throw OptionError(fmt::format("{} does not apply to --model {}", flag_of(name), family.name));
    }
  });
}

std::vector<std::string> classes_of(const Encoding& encoding, const ModelOptions& options) {
  if (!options.fractional_labels) return encoding.classes;
  if (encoding.labels.size() == 1) return {"0", "1"};
  std::vector<std::string> names;
  for (const Index label : encoding.labels) names.push_back(encoding.columns[label].name);
  return names;
}

// The fit would refuse these too, but could name neither the class nor the line.
void check_labels(const TrainingData& data, bool fractional) {
  const Table& table = data.places;
  const std::vector<Index>& labels = data.encoder.encoding().labels;
  if (data.classes.size() == 1) {
    throw InputError(fmt::format("{}: every label is {}; a classifier needs at least two classes",
                                 name_of(table), in_quotes(data.classes[0])));
  }
  if (!fractional) return;
  const EncodedTable& rows = data.rows;
  kernels::for_each_entry(rows.y, {0, rows.y.rows}, [&](Index row, Index label, double value) {
    if (value >= 0 && value <= 1) return;
    fail_at(table, rows.source_rows.empty() ? row : rows.source_rows[row], labels[label],
            fmt::format("{} is not a probability, from 0 to 1", value));
  });
}

TrainingData prepare(const Pieces& table, const TrainOptions& options, bool last_use) {
  options.validate();
  const Family& family = find_family(options.model.model);
  const EncodingOptions how{.form = family.form(family.settle(options)),
                            .date_format = options.date_format,
                            .runtime = options.solver.runtime};
  Notes notes = table.notes;
  Roles roles = options.reading_roles();
  Encoder encoder(learn_encoding(table, roles, how, notes));
  if (const auto names = categorical_numbers(encoder, options.model); !names.empty()) {
    roles.categorical.insert(roles.categorical.end(), names.begin(), names.end());
    notes = table.notes;
    encoder = Encoder(learn_encoding(table, roles, how, notes));
  }
  TrainingData data{.encoder = encoder, .classes = classes_of(encoder.encoding(), options.model)};
  data.rows = encode_pieces(encoder, table, Labels::required, how.runtime, data.places, last_use);
  data.standardize_by_default = !data.places.files.empty() && !data.places.feature_indices;
  data.notes = std::move(notes);
  data.notes.insert(data.notes.end(), data.rows.notes.begin(), data.rows.notes.end());
  check_labels(data, options.model.fractional_labels);
  return data;
}

void complete(TrainedModel& model, const TrainingData& data, const RuntimeOptions& runtime) {
  model.encoder = data.encoder;
  model.validate();
  // A cancelled fit still has a model to return.
  RuntimeOptions unstoppable = runtime;
  unstoppable.should_stop = nullptr;
  model.training_metrics = evaluate(model, data.rows, unstoppable, /*detailed=*/false);
}

void note_choice(Training& training) {
  const std::vector<HeldOut>& tried = training.held_out;
  if (tried.size() < 2) return;
  const auto ends = std::ranges::minmax(tried, {}, &HeldOut::c);
  const std::optional<double> c = tried[training.chosen].c;
  if (c != ends.min.c && c != ends.max.c) return;
  training.notes.push_back(
      fmt::format("cross-validation chose the {} C that it tried; --c-values sets others",
                  c == ends.min.c ? "smallest" : "largest"));
}

}  // namespace

Roles TrainOptions::reading_roles() const {
  Roles result = roles;
  const bool has_classes = find_family(model.model).classifies && !model.fractional_labels;
  result.task = has_classes ? Task::classification : Task::regression;
  return result;
}

Index TrainOptions::expected_fits() const {
  const auto values = [&](bool for_folds) {
    if (std::ranges::count(find_family(model.model).options, "C") == 0) return Index{1};
    const PathOptions range = c_range(*this, for_folds);
    return range.c_values.empty() ? range.count : std::ssize(range.c_values);
  };
  // In doubles, since these counts have not been checked against the data yet.
  const double folded =
      static_cast<double>(tuning.folds.value_or(0)) * static_cast<double>(values(true));
  return 1 + (tuning.path ? values(false) : 0) + static_cast<Index>(std::clamp(folded, 0.0, 1e15));
}

void TrainOptions::validate() const {
  const Family& family = find_family(model.model);
  refuse_unused(model, family);
  refuse_unused(tuning, family);
  family.settle(*this);
  solver.validate();
  if (!(checkpoint_seconds >= 0)) throw OptionError("--checkpoint-seconds must not be negative");
}

TrainingData prepare(StoredTable table, const TrainOptions& options) {
  const bool last_use = table.pieces.use_count() == 1;
  return Peers(options.solver.runtime).together([&] {
    return prepare(*table.pieces, options, last_use);
  });
}

TrainingData prepare(const Table& table, const TrainOptions& options) {
  return prepare(StoredTable(table), options);
}

Training fit_family(const TrainingData& data, const TrainOptions& options) {
  const Family& family = find_family(options.model.model);
  TrainOptions settled = options;
  settled.model = family.settle(options);
  if (!settled.model.standardize && std::ranges::count(family.options, "standardize") > 0) {
    settled.model.standardize = data.standardize_by_default;
  }
  Training training = options.checkpoint.empty() ? family.fit(data, settled)
                                                 : fit_with_checkpoint(family, data, settled);
  training.notes.insert(training.notes.begin(), data.notes.begin(), data.notes.end());
  note_choice(training);
  training.model.classes = data.classes;
  for (TrainedModel& model : training.path) model.classes = data.classes;
  return training;
}

Training train(const TrainingData& data, const TrainOptions& options) {
  return Peers(options.solver.runtime).together([&] {
    options.validate();
    Training training = fit_family(data, options);
    complete(training.model, data, options.solver.runtime);
    for (TrainedModel& model : training.path) complete(model, data, options.solver.runtime);
    return training;
  });
}

Training train(const Table& table, const TrainOptions& options) {
  return train(prepare(table, options), options);
}

}  // namespace ogive
