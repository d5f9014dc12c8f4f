// Looking into a model, and saving it.
#include <ogive/errors.h>
#include <ogive/export.h>
#include <ogive/model_file.h>
#include <ogive/report.h>

#include <cmath>

#include "engine/capi/handles.h"
#include "engine/workflow/regression_prior.h"

using namespace ogive;
using namespace ogive::capi;

OgiveModel::OgiveModel(Training result) : training(std::move(result)) {
  for (const std::string& name : training.model.classes) classes.push_back(name.c_str());
  for (const HeldOut& row : training.held_out) {
    held_out.push_back({row.c.value_or(NAN), row.loss, row.standard_error,
                        row.accuracy.value_or(NAN), row.converged ? 1 : 0});
  }
}

void ogive_model_free(OgiveModel* model) { delete model; }

OgiveStatus ogive_model_info(const OgiveModel* model, OgiveModelInfo* info) {
  return guarded([&] {
    const TrainedModel& trained = model_of(model);
    const Coefficients* linear = trained.predictor->coefficients();
    required(info, "info") = {.family = trained.options.model.c_str(),
                              .columns = trained.predictor->columns(),
                              .outputs = trained.predictor->outputs(),
                              .classes = model->classes.empty() ? nullptr : model->classes.data(),
                              .weight_rows = linear != nullptr ? linear->outputs() : 0,
                              .weights = linear != nullptr ? linear->weights.data() : nullptr,
                              .intercepts = linear != nullptr ? linear->intercepts.data() : nullptr,
                              .c = given_c(trained.options).value_or(NAN),
                              .held_out_count = std::ssize(model->held_out),
                              .chosen = model->training.chosen,
                              .held_out = model->held_out.data(),
                              .path_length = std::ssize(model->training.path)};
  });
}

OgiveStatus ogive_model_terms(const OgiveModel* model, const char* const** names) {
  return guarded([&] {
    std::call_once(required(model, "model").terms_named, [&] {
      model->terms = model_of(model).term_names();
      model->term_pointers.reserve(model->terms.size());
      for (const std::string& name : model->terms) model->term_pointers.push_back(name.c_str());
    });
    required(names, "names") = model->term_pointers.data();
  });
}

OgiveStatus ogive_model_summary(const OgiveModel* model, OgiveSummary* summary) {
  return guarded([&] {
    const std::optional<Summary>& fit = model_of(model).summary;
    if (!fit) throw InputError("the model has no summary: it is not the result of one fit");
    required(summary, "summary") = view_of(*fit);
  });
}

OgiveStatus ogive_model_on_path(const OgiveModel* model, int64_t position, OgiveModel** member) {
  return created(member, [&] {
    const std::vector<TrainedModel>& path = required(model, "model").training.path;
    if (position < 0 || position >= std::ssize(path)) throw BadArgument("position is off the path");
    return new OgiveModel({path[position]});
  });
}

OgiveStatus ogive_model_report(const OgiveModel* model, int32_t format, char** text) {
  return created(text, [&] {
    const Training& training = required(model, "model").training;
    return new_report(
        format, [&] { return training_text(training); },
        [&](const TextSink& sink) { write_training_json(training, {}, sink); });
  });
}

OgiveStatus ogive_model_save(const OgiveModel* model, const char* path) {
  return guarded([&] { save_model(model_of(model), required_text(path, "path")); });
}

OgiveStatus ogive_model_load(const char* path, OgiveModel** model) {
  return created(model, [&] { return new OgiveModel({load_model(required_text(path, "path"))}); });
}

OgiveStatus ogive_model_to_text(const OgiveModel* model, char** text) {
  return created(text, [&] {
    return new_text([&](const TextSink& sink) { write_model(model_of(model), sink); });
  });
}

OgiveStatus ogive_model_from_text(const char* text, OgiveModel** model) {
  return created(model, [&] { return new OgiveModel({parse_model(&required(text, "text"))}); });
}

OgiveStatus ogive_model_export(const OgiveModel* model, const char* format, const char* path) {
  return guarded([&] {
    const auto to = from_name<ExportFormat>("format", required_text(format, "format"));
    set_notes(export_model(model_of(model), to, required_text(path, "path")));
  });
}
