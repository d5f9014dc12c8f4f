#include "python/native/model.h"

#include <fmt/core.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <ogive/html_report.h>
#include <ogive/model_file.h>
#include <ogive/predict.h>
#include <ogive/report.h>

#include <cmath>

#include "engine/workflow/explanation.h"
#include "python/native/bindings.h"
#include "python/native/options.h"
#include "python/native/unlocked.h"

namespace ogive::python {
namespace {

using Names = std::vector<std::string>;

// The model file wants the labels among the columns, so they go after the features.
void attach(TrainedModel& model, Encoding encoding, const Names& targets = {}) {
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

// Where a file has no header, columns are matched by position, so labels must have their own.
void place_labels(TrainedModel& model, const std::vector<Index>& places) {
  if (!model.encoder || model.encoder->encoding().labels.size() != places.size()) return;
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
Model named(Model model, const Names& classes, const Names& columns, const Names& targets,
            const std::vector<Index>& places) {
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
  if (trained.encoder) {
    attach(trained, trained.encoder->encoding(), targets);
    place_labels(trained, places);
  } else if (!columns.empty()) {
    Encoding encoding{.form = Form::codes};
    for (const std::string& name : columns) encoding.columns.push_back({name, ColumnKind::number});
    attach(trained, std::move(encoding), targets);
  }
  name_separating_columns(trained);
  for (const std::string& note : diagnosis_notes(trained)) model.notes.push_back(note);
  return model;
}

// Given weights have no fit that could have failed.
const Summary& summary_of(const Model& model) {
  static const Summary kGiven{.solver = "", .stop = Stop::converged, .reason = "", .trace = {}};
  return model.trained.summary ? *model.trained.summary : kGiven;
}

std::string json_of(const Model& model) {
  std::string text;
  write_model(model.trained, [&](std::string_view piece) {
    text += piece;
    return true;
  });
  return text;
}

// The model file leaves out times and the trace, so that it is the same on every run.
nb::tuple state_of(const Model& model) {
  const Summary& summary = summary_of(model);
  return nb::make_tuple(json_of(model), model.notes, model.labels, summary.seconds,
                        to_dict(summary)["trace"]);
}

void restore(Model& model, const nb::tuple& state) {
  Model restored{parse_model(nb::cast<std::string_view>(state[0])), nb::cast<Notes>(state[1]),
                 nb::cast<std::vector<double>>(state[2])};
  if (std::optional<Summary>& summary = restored.trained.summary) {
    summary->seconds = nb::cast<double>(state[3]);
    for (const nb::handle item : state[4]) {
      const auto number = [&](int at) { return nb::cast<double>(item[at]); };
      summary->trace.push_back(
          {nb::cast<Index>(item[0]), number(1), number(2), number(3), number(4), number(5)});
    }
  }
  new (&model) Model(std::move(restored));
}

Metrics metrics_of(const Model& model, const nb::tuple& given, int threads, bool detailed) {
  const Rows rows(given);
  RuntimeOptions runtime{.threads = threads};
  return unlocked(runtime,
                  [&] { return evaluate(model.trained, rows.data.rows, runtime, detailed); });
}

std::string report(const Model& model, const std::optional<nb::tuple>& rows, int threads) {
  std::optional<Evaluation> test;
  if (rows) test = Evaluation{.metrics = metrics_of(model, *rows, threads, true)};
  return summary_text({.model = model.trained, .notes = model.notes}, test);
}

// `tested` says that the rows are not those of the fit, as far as is known.
std::string html_of(const Model& model, const std::optional<nb::tuple>& given, bool tested,
                    const Names& plot, const std::vector<Model>& path, int threads) {
  std::optional<Rows> borrowed;
  if (given) borrowed.emplace(*given);
  const EncodedTable rows = borrowed ? borrowed->data.rows : EncodedTable{};
  ReportOptions options{.plot = plot, .runtime = {.threads = threads}};
  Training training{.model = model.trained, .notes = model.notes};
  for (const Model& fit : path) training.path.push_back(fit.trained);
  return unlocked(options.runtime, [&] {
    std::optional<Evaluation> test;
    if (given && tested) {
      test = evaluate_training(training, rows, options.runtime);
    } else if (given) {
      for (TrainedModel& fit : training.path)
        fit.training_metrics = evaluate(fit, rows, options.runtime, false);
    }
    return training_html(training, rows, options, test);
  });
}

nb::dict options_of(const Model& model) {
  const ModelOptions& options = model.trained.options;
  nb::dict fields;
  fields["model"] = options.model;
  fields["prior"] = name_of(options.prior.value_or(PriorKind::none));
  fields["C"] = options.kappa ? *options.kappa * *options.kappa : options.c.value_or(1);
  fields["l1_ratio"] = options.l1_ratio;
  fields["intercept"] = options.intercept;
  fields["standardize"] = options.standardize.value_or(false);
  return fields;
}

Encoder positions(Index columns) {
  return Encoder({.task = Task::unlabelled, .feature_indices = {{.count = columns, .first = 0}}});
}

}  // namespace

Rows::Rows(const nb::tuple& rows)
    : x(rows[0]),
      y(rows[1]),
      weights(rows[2]),
      offsets(rows[3]),
      table(rows[4].is_none() ? nullptr : &nb::cast<const TableEncoder&>(rows[4])),
      data{.encoder = table != nullptr ? table->encoder : positions(x->columns),
           .rows = {.x = *x, .y = *y, .weights = *weights, .offsets = x.offsets_or(offsets)},
           .classes = nb::cast<Names>(rows[5])} {}

Model Rows::finish(Model model) const {
  if (table == nullptr) return model;
  attach(model.trained, table->encoder.encoding());
  model.notes.insert(model.notes.begin(), table->notes.begin(), table->notes.end());
  return model;
}

void bind_model(nb::module_& module) {
  nb::class_<Model>(module, "Model")
      .def_ro("notes", &Model::notes)
      .def_ro("labels", &Model::labels)
      .def_prop_ro("classes", [](const Model& model) { return model.trained.classes; })
      .def_prop_ro("terms", [](const Model& model) { return model.trained.term_names(); })
      .def_prop_ro("width", [](const Model& model) { return model.trained.predictor->columns(); })
      .def_prop_ro("options", options_of)
      .def_prop_ro("converged", [](const Model& model) { return summary_of(model).converged(); })
      .def_prop_ro("iterations", [](const Model& model) { return summary_of(model).iterations; })
      .def_prop_ro("gap", [](const Model& model) { return summary_of(model).gap; })
      .def_prop_ro("solver", [](const Model& model) { return summary_of(model).solver; })
      .def_prop_ro("encoder",
                   [](const Model& model) -> std::optional<TableEncoder> {
                     if (!model.trained.encoder) return {};
                     return TableEncoder{*model.trained.encoder};
                   })
      .def("summary",
           [](const Model& model) -> std::optional<nb::dict> {
             if (!model.trained.summary) return {};
             return to_dict(*model.trained.summary);
           })
      .def("coefficients",
           [](const Model& model) -> nb::object {
             const Coefficients* own = model.trained.predictor->coefficients();
             if (own == nullptr) return nb::none();
             return nb::make_tuple(to_array(own->weights, own->columns()),
                                   to_array(own->intercepts));
           })
      .def("accuracy_and_loss",
           [](const Model& model, const nb::tuple& rows, int threads) {
             const auto found =
                 std::get<ClassificationMetrics>(metrics_of(model, rows, threads, false));
             return nb::make_tuple(found.accuracy, found.nll);
           })
      .def("named", named)
      .def("as_given",
           [](Model model) {
             model.trained.summary.reset();
             return model;
           })
      .def("validate", [](const Model& model) { model.trained.validate(); })
      .def("report", report, nb::arg().none(), nb::arg())
      .def("html", html_of, nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg())
      .def("save",
           [](const Model& model, const nb::bytes& path) {
             RuntimeOptions runtime;
             const std::string name(path.c_str(), path.size());
             unlocked(runtime, [&] { save_model(model.trained, name, runtime); });
           })
      .def("__getstate__", state_of)
      .def("__setstate__", restore);
  module.def("save_report", [](std::string_view html, const nb::bytes& path) {
    save_report(html, std::string(path.c_str(), path.size()));
  });
  module.def("load", [](const nb::bytes& path) {
    RuntimeOptions runtime;
    const std::string name(path.c_str(), path.size());
    return unlocked(runtime, [&] { return Model{load_model(name, runtime)}; });
  });
}

}  // namespace ogive::python
