#include "python/native/model.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <ogive/html_report.h>
#include <ogive/inference.h>
#include <ogive/model_file.h>
#include <ogive/predict.h>
#include <ogive/report.h>

#include "engine/workflow/regression_prior.h"
#include "python/native/bindings.h"
#include "python/native/layout.h"
#include "python/native/options.h"
#include "python/native/unlocked.h"

namespace ogive::python {
namespace {

// Given weights have no fit that could have failed.
const Summary& summary_of(const Model& model) {
  static const Summary kGiven{.solver = "", .stop = Stop::converged, .reason = "", .trace = {}};
  return model.trained.summary ? *model.trained.summary : kGiven;
}

// The model file leaves out times and the trace, so that it is the same on every run.
nb::tuple state_of(const Model& model) {
  const Summary& summary = summary_of(model);
  const std::string file = written([&](const TextSink& sink) { write_model(model.trained, sink); });
  return nb::make_tuple(file, model.notes, model.labels, summary.seconds,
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
  fields["C"] = given_c(options).value_or(1);
  fields["l1_ratio"] = options.l1_ratio;
  fields["level"] = options.level.value_or(kUsualLevel);
  fields["intercept"] = options.intercept;
  fields["standardize"] = options.standardize.value_or(false);
  return fields;
}

Encoder positions(Index columns) {
  return Encoder({.task = Task::unlabelled, .feature_indices = {{.count = columns, .first = 0}}});
}

}  // namespace

std::string written(const std::function<void(const TextSink&)>& write) {
  std::string text;
  write([&](std::string_view piece) {
    text += piece;
    return true;
  });
  return text;
}

std::string path_of(nb::handle bytes) {
  const auto name = nb::cast<nb::bytes>(bytes);
  return {name.c_str(), name.size()};
}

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
             const std::string name = path_of(path);
             unlocked(runtime, [&] { save_model(model.trained, name, runtime); });
           })
      .def("__getstate__", state_of)
      .def("__setstate__", restore);
  module.def("save_report", [](std::string_view html, const nb::bytes& path) {
    save_report(html, path_of(path));
  });
  module.def("load", [](const nb::bytes& path) {
    RuntimeOptions runtime;
    const std::string name = path_of(path);
    return unlocked(runtime, [&] { return Model{load_model(name, runtime)}; });
  });
}

}  // namespace ogive::python
