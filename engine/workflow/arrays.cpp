#include "engine/workflow/arrays.h"

#include <fmt/format.h>
#include <ogive/errors.h>
#include <ogive/table_options.h>

#include <algorithm>
#include <numeric>

#include "engine/models/labels.h"
#include "engine/runtime/peers.h"
#include "engine/table/numbers.h"
#include "engine/table/wording.h"
#include "engine/workflow/family.h"
#include "engine/workflow/option_fields.h"
#include "kernels/rows.h"

namespace ogive {
namespace {

// The rows without their features, whose checks would cost a pass of their own.
Dataset labels_of(const Arrays& arrays, const Executor& executor) {
  if (arrays.y.absent() && arrays.x.rows > 0) throw InputError("the arrays have no labels, y");
  return {{MatrixView::row_major<double>(nullptr, arrays.x.rows, 0), arrays.y, arrays.weights},
          executor};
}

// `classes` rise. A row of weight 0 may have any label.
void number_labels(const Dataset& data, const Vector& classes, EncodedTable& rows) {
  if (data.shape().target_columns != 1 && data.shape().rows > 0) {
    throw InputError(
        fmt::format("the labels must be one column, not {}", data.shape().target_columns));
  }
  const auto positions = std::make_shared<Buffer<double>>(rows.y.rows);
  data.for_each(/*nanoseconds_per_row=*/2, [&](const Shard& shard) {
    double* labels = positions->data() + shard.rows.first;
    kernels::gather(shard.targets, 0, shard.rows, labels);
    for (Index at = 0; at < shard.rows.count; ++at) {
      // A binary search with no branch on the label, which is as good as random.
      std::size_t k = 0;
      for (std::size_t left = classes.size(); left > 1; left -= left / 2) {
        k += static_cast<std::size_t>(classes[k + left / 2] <= labels[at]) * (left / 2);
      }
      if (classes[k] != labels[at] &&
          (shard.weights.absent() || kernels::element(shard.weights, shard.rows[at]) != 0)) {
        throw InputError(fmt::format(
            "the label in row {} (counted from 0) is {}, which is not among the classes",
            shard.origin + shard.rows[at], labels[at]));
      }
      labels[at] = static_cast<double>(k);
    }
  });
  rows.y = MatrixView::row_major(positions->data(), rows.y.rows, 1);
  rows.storage = positions;
}

std::vector<std::string> find_classes(const Arrays& arrays, bool fractional, EncodedTable& rows,
                                      const Executor& executor) {
  const Dataset data = labels_of(arrays, executor);
  const bool given = !arrays.classes.absent();
  const Arrays listed{.x = arrays.classes, .y = arrays.classes};
  const Vector classes = fractional ? sum_class_shares(data).classes
                         : given    ? count_classes(labels_of(listed, executor.alone())).classes
                                    : count_classes(data).classes;
  if (classes.size() == 1) {
    throw InputError(
        fmt::format("every label is {}; a classifier needs at least two classes", classes[0]));
  }
  if (!fractional) number_labels(data, classes, rows);
  std::vector<std::string> names;
  for (const double label : classes) names.push_back(fmt::to_string(label));
  return names;
}

// To the options, numbered columns are what LIBSVM features are.
Encoding encoding_of(const Arrays& arrays, Task task, const std::vector<std::string>& classes) {
  Encoding encoding{.task = task, .feature_indices = FeatureIndices{.count = arrays.x.columns}};
  if (task == Task::classification) encoding.classes = classes;
  for (Index label = 0; label < std::max<Index>(arrays.y.columns, 1); ++label) {
    encoding.columns.push_back({.name = std::to_string(label + 1)});
    encoding.labels.push_back(label);
  }
  return encoding;
}

}  // namespace

TrainingData prepare(const Arrays& arrays, const TrainOptions& options) {
  options.validate();
  for_each_changed_option(options.roles, [](std::string_view name, const auto& /*field*/) {
    throw OptionError(fmt::format("{} applies to a table, not to arrays", flag_of(name)));
  });
  const Family& family = find_family(options.model.model);
  if (!arrays.classes.absent() && family.form(family.settle(options)) != Form::codes) {
    throw OptionError("only a Bayes model takes a list of classes");
  }
  if (!arrays.offsets.absent() && family.form(family.settle(options)) == Form::codes) {
    throw OptionError("a Bayes model takes no offsets");
  }
  if (arrays.x.columns < 0) throw InputError("the features have a negative size");
  EncodedTable rows{arrays.x, arrays.y, arrays.weights, arrays.offsets, arrays.clusters};
  std::vector<std::string> classes;
  if (family.classifies) {
    classes = find_classes(arrays, options.model.fractional_labels, rows,
                           Executor(options.solver.runtime));
  }
  return {.encoder = Encoder(encoding_of(arrays, options.reading_roles().task, classes)),
          .rows = std::move(rows),
          .classes = classes};
}

Training train(const Arrays& arrays, const TrainOptions& options) {
  return Peers(options.solver.runtime).together([&] {
    const bool clustered = !arrays.clusters.absent();
    return fit_family(prepare(arrays, options),
                      clustered ? options : without_usual_errors(options));
  });
}

EncodedTable encode(const TrainedModel& model, const Arrays& arrays, Labels labels,
                    const RuntimeOptions& runtime) {
  EncodedTable rows{arrays.x, arrays.y, arrays.weights, arrays.offsets};
  if (labels == Labels::unused || model.classes.empty() || model.options.fractional_labels) {
    return rows;
  }
  Vector classes;
  for (const std::string& name : model.classes) {
    const std::optional<double> label = plain_number(name);
    if (!label || (!classes.empty() && *label <= classes.back())) {
      throw InputError(fmt::format("the classes are {}, so the labels need a table, not an array",
                                   quoted_list(model.classes)));
    }
    classes.push_back(*label);
  }
  const Executor executor(runtime);
  number_labels(labels_of(arrays, executor.alone()), classes, rows);
  return rows;
}

}  // namespace ogive
