// The ways to make a model from data or weights.
#include <ogive/errors.h>
#include <ogive/report.h>

#include "engine/capi/handles.h"
#include "engine/runtime/peers.h"
#include "engine/workflow/bayes_updates.h"

using namespace ogive;
using namespace ogive::capi;

OgiveStatus ogive_train(const OgiveData* data, const OgiveOptions* options, OgiveModel** model) {
  const OgiveStatus status = created(model, [&] {
    const auto fit = [&](const auto& rows) { return train(rows, training_options(options)); };
    Training training = std::visit(fit, required(data, "data").rows);
    set_notes(training.notes);
    return new OgiveModel(std::move(training));
  });
  if (status != OGIVE_OK) return status;
  return guarded([&] { return status_of(model_of(*model).summary.value()); });
}

OgiveStatus ogive_model_from_weights(const char* family, const double* weights,
                                     const double* intercepts, int64_t rows, int64_t columns,
                                     OgiveModel** model) {
  return created(model, [&] {
    constexpr auto kFamilies = std::to_array<std::string_view>({"logistic", "linear"});
    const bool logistic = find_name("family", required_text(family, "family"), kFamilies) == 0;
    if (rows < 1 || columns < 0 || columns > PTRDIFF_MAX / Index{sizeof(double)} / rows) {
      throw BadArgument("the weights' shape is out of range");
    }
    if (columns > 0) required(weights, "weights");
    required(intercepts, "intercepts");
    Coefficients given{{weights, weights + rows * columns}, {intercepts, intercepts + rows}};
    return new OgiveModel({logistic ? trained_model(LogisticModel(std::move(given)))
                                    : trained_model(LinearModel(std::move(given)))});
  });
}

OgiveStatus ogive_model_update(const OgiveModel* model, const OgiveData* data,
                               const OgiveOptions* options, OgiveModel** updated) {
  return created(updated, [&] {
    return new OgiveModel({Peers(runtime_of(options)).together([&] {
      const EncodedTable rows = rows_for(model_of(model), data, Labels::required, options);
      return ogive::updated(model_of(model), rows, runtime_of(options));
    })});
  });
}

OgiveStatus ogive_model_merge(const OgiveModel* first, const OgiveModel* second,
                              OgiveModel** merged) {
  return created(
      merged, [&] { return new OgiveModel({ogive::merged(model_of(first), model_of(second))}); });
}

OgiveStatus ogive_compare_models(const OgiveData* data, const OgiveOptions* options, int32_t format,
                                 char** text) {
  return created(text, [&] {
    const Table* table = std::get_if<Table>(&required(data, "data").rows);
    if (table == nullptr) {
      throw InputError("comparing models needs a table; see ogive_data_from_columns");
    }
    const auto compare = [&] { return compare_models(*table, training_options(options)); };
    return new_report(
        format, [&] { return comparison_text(compare()); },
        [&](const TextSink& sink) { write_comparison_json(compare(), sink); });
  });
}

OgiveStatus ogive_compare_solvers(const OgiveData* data, const OgiveOptions* options,
                                  int32_t format, char** text) {
  return created(text, [&] {
    const TrainOptions& how = training_options(options);
    const TrainingData prepared = std::visit([&](const auto& rows) { return prepare(rows, how); },
                                             required(data, "data").rows);
    return new_report(
        format, [&] { return comparison_text(compare_solvers(prepared, how)); },
        [&](const TextSink& sink) { write_comparison_json(compare_solvers(prepared, how), sink); });
  });
}
