#include "python/native/layout.h"

#include <fmt/core.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "engine/workflow/explanation.h"

namespace ogive::python {
namespace {

// Where a file has no header, columns are matched by position, so labels must have their own.
void place_labels(TrainedModel& model, const std::vector<Index>& places) {
  if (model.encoder->encoding().labels.size() != places.size()) return;
  Encoding encoding = model.encoder->encoding();
  std::vector<ColumnEncoding> columns(encoding.columns.size());
  for (std::size_t at = 0; at < places.size(); ++at) {
    columns.at(places[at]) = encoding.columns[encoding.labels[at]];
  }
  for (Index at = 0, next = 0; at < std::ssize(columns); ++at) {
    if (std::ranges::count(places, at) == 0) columns[at] = encoding.columns[next++];
  }
  encoding.columns = std::move(columns);
  encoding.labels = places;
  model.encoder.emplace(std::move(encoding));
}

// With no training means to fill in, a missing number must stay NaN, as it does in `Form::codes`.
std::optional<Encoding> plain_encoding(const nb::tuple& layout) {
  Encoding encoding{.form = Form::codes, .has_header = nb::cast<bool>(layout.attr("has_header"))};
  std::unordered_set<std::string> ignored;
  for (const nb::handle name : layout.attr("ignored")) ignored.insert(nb::cast<std::string>(name));
  for (const std::string& name : nb::cast<Names>(layout.attr("columns"))) {
    encoding.columns.push_back(
        {name, ignored.contains(name) ? ColumnKind::unused : ColumnKind::number});
  }
  if (const nb::object indices = layout.attr("indices"); !indices.is_none()) {
    encoding.feature_indices = {nb::cast<Index>(indices[0]), nb::cast<Index>(indices[1]),
                                nb::cast<std::vector<Index>>(indices[2]),
                                nb::cast<Index>(indices[3])};
  }
  if (encoding.columns.empty() && !encoding.feature_indices) return {};
  return encoding;
}

}  // namespace

nb::tuple layout_of(const Encoding& encoding) {
  nb::list columns;
  nb::list ignored;
  for (Index at = 0; at < std::ssize(encoding.columns); ++at) {
    if (std::ranges::count(encoding.labels, at) > 0) continue;
    columns.append(encoding.columns[at].name);
    if (encoding.columns[at].kind == ColumnKind::unused) ignored.append(encoding.columns[at].name);
  }
  nb::list targets;
  for (const Index at : encoding.labels) targets.append(encoding.columns[at].name);
  nb::object indices = nb::none();
  if (const std::optional<FeatureIndices>& own = encoding.feature_indices) {
    indices = nb::make_tuple(own->count, own->first, own->listed, own->hash_bits);
  }
  return nb::make_tuple(nb::tuple(columns), nb::tuple(ignored), encoding.has_header,
                        nb::tuple(targets), nb::tuple(nb::cast(encoding.labels)), indices);
}

void attach(TrainedModel& model, Encoding encoding, const Names& targets) {
  const bool classifies = !model.classes.empty() && !model.options.fractional_labels;
  const Index outputs = model.predictor->outputs();
  const Index count = classifies || model.classes.size() == 2 ? 1 : outputs;
  for (Index at = std::ssize(encoding.labels); at < count; ++at) {
    encoding.labels.push_back(std::ssize(encoding.columns));
    encoding.columns.push_back({.name = count == 1 ? "y" : fmt::format("y{}", at + 1)});
  }
  for (Index at = 0; at < count; ++at) {
    std::string& name = encoding.columns[encoding.labels[at]].name;
    if (std::ssize(targets) == count) name = targets[at];
    while (std::ranges::count(encoding.columns, name, &ColumnEncoding::name) > 1) name += '_';
  }
  encoding.task = classifies ? Task::classification : Task::regression;
  if (classifies) encoding.classes = model.classes;
  model.encoder.emplace(std::move(encoding));
}

Model named(Model model, const Names& classes, const nb::tuple& layout) {
  TrainedModel& trained = model.trained;
  const auto rename = [&](std::string& name) {
    const auto found = std::ranges::find(trained.classes, name);
    if (found != trained.classes.end()) name = classes.at(found - trained.classes.begin());
  };
  if (trained.options.reference_class) rename(*trained.options.reference_class);
  for (NamedValue& entry : trained.options.class_weights) rename(entry.name);
  for (NamedValue& entry : trained.options.class_priors) rename(entry.name);
  if (const BayesModel* bayes = trained.predictor->bayes();
      bayes != nullptr && trained.summary && std::isnan(trained.summary->objective)) {
    trained.summary->objective = -bayes->log_posterior();
  }
  trained.classes = classes;
  if (auto encoding = trained.encoder ? trained.encoder->encoding() : plain_encoding(layout)) {
    attach(trained, std::move(*encoding), nb::cast<Names>(layout.attr("targets")));
    place_labels(trained, nb::cast<std::vector<Index>>(layout.attr("places")));
  }
  name_separating_columns(trained);
  for (const std::string& note : diagnosis_notes(trained)) model.notes.push_back(note);
  return model;
}

}  // namespace ogive::python
