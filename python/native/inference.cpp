// Looking into a regression's standard errors.
#include <nanobind/stl/string_view.h>
#include <ogive/predict.h>
#include <ogive/report.h>

#include "engine/workflow/explanation.h"
#include "python/native/bindings.h"
#include "python/native/model.h"
#include "python/native/options.h"
#include "python/native/unlocked.h"

namespace ogive::python {
namespace {

std::string describe_inference(const Model& model, double level, bool as_json) {
  check_level(level);
  Training training{.model = model.trained, .notes = model.notes};
  training.model.options.level = level;
  if (!as_json) return summary_text(training);
  return written([&](const TextSink& sink) { write_training_json(training, {}, sink); });
}

nb::tuple intervals(const Model& model, const nb::tuple& given, std::string_view kind, double level,
                    int threads) {
  const Inference& inference = required_errors(model.trained);
  const IntervalOptions interval{from_name<Interval>("kind", kind), level};
  const Rows rows(given);
  const Index outputs = model.trained.predictor->outputs();
  std::vector<double> lower(rows.x->rows * outputs);
  std::vector<double> upper(lower.size());
  PredictOptions options{rows.data.rows.offsets, {.threads = threads}};
  unlocked(options.runtime, [&] {
    write_intervals(inference, *rows.x, {lower.data(), outputs, 1}, {upper.data(), outputs, 1},
                    interval, options);
  });
  return nb::make_tuple(to_array(lower, outputs), to_array(upper, outputs));
}

}  // namespace

Model without_errors(Model model, const std::string& why) {
  if (std::optional<Summary>& summary = model.trained.summary) {
    summary->inference = std::make_shared<const Inference>(Inference{.withheld = why});
  }
  return model;
}

void bind_inference(nb::module_& module) {
  module.def("describe", describe_inference);
  module.def("intervals", intervals);
  module.def("without_errors", without_errors);
  module.def("has_errors", [](const Model& model) { return errors_of(model.trained) != nullptr; });
  module.def("require_errors", [](const Model& model) { required_errors(model.trained); });
  module.def("awaits_errors", [](const Model& model) {
    return model.trained.summary && !model.trained.summary->inference &&
           model.trained.options.errors != StandardErrors::none;
  });
  module.def("weighs_classes", [](const Model& model) {
    return model.trained.options.balance_classes || !model.trained.options.class_weights.empty();
  });
  module.def("covariance", [](const Model& model) {
    const Inference& inference = required_errors(model.trained);
    return to_array(inference.covariance(),
                    inference.estimates.outputs() * (inference.estimates.columns() + 1));
  });
}

}  // namespace ogive::python
