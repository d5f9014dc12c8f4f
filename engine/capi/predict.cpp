#include <ogive/errors.h>
#include <ogive/predict.h>
#include <ogive/report.h>

#include <cmath>

#include "engine/capi/handles.h"
#include "engine/runtime/peers.h"

using namespace ogive;
using namespace ogive::capi;

namespace {

OgiveStatus write_outputs(decltype(&Predictor::predict) method, const OgiveModel* model,
                          const OgiveData* data, const OgiveOptions* options, double* out,
                          Index room) {
  return guarded([&] {
    const Predictor& predictor = *model_of(model).predictor;
    const EncodedTable rows = rows_for(model_of(model), data, Labels::unused, options);
    require_room(out, room, rows.x.rows, predictor.outputs());
    (predictor.*method)(rows.x, {out, predictor.outputs(), 1}, {rows.offsets, runtime_of(options)});
  });
}

Evaluation evaluation_of(const OgiveModel* model, const OgiveData* data,
                         const OgiveOptions* options) {
  return Peers(runtime_of(options)).together([&] {
    const EncodedTable rows = rows_for(model_of(model), data, Labels::required, options);
    return Evaluation{evaluate(model_of(model), rows, runtime_of(options)), rows.notes};
  });
}

OgiveMetrics plain(const ClassificationMetrics& metrics) {
  return {metrics.rows, metrics.accuracy, metrics.nll, metrics.auc.value_or(NAN), NAN, NAN};
}

OgiveMetrics plain(const RegressionMetrics& metrics) {
  return {metrics.rows, NAN, NAN, NAN, metrics.mse, metrics.r2.value_or(NAN)};
}

}  // namespace

OgiveStatus ogive_predict(const OgiveModel* model, const OgiveData* data,
                          const OgiveOptions* options, double* out, int64_t room) {
  return write_outputs(&Predictor::predict, model, data, options, out, room);
}

OgiveStatus ogive_predict_log_probabilities(const OgiveModel* model, const OgiveData* data,
                                            const OgiveOptions* options, double* out,
                                            int64_t room) {
  return write_outputs(&Predictor::predict_logarithms, model, data, options, out, room);
}

OgiveStatus ogive_predict_classes(const OgiveModel* model, const OgiveData* data,
                                  const OgiveOptions* options, int64_t* out, int64_t room) {
  return guarded([&] {
    if (model_of(model).classes.empty()) throw OptionError("a regression predicts no classes");
    const EncodedTable rows = rows_for(model_of(model), data, Labels::unused, options);
    require_room(out, room, rows.x.rows, 1);
    const Predictions predictions = predict(model_of(model), rows, runtime_of(options));
    for (Index row = 0; row < rows.x.rows; ++row) out[row] = predictions.most_likely(row);
  });
}

OgiveStatus ogive_evaluate(const OgiveModel* model, const OgiveData* data,
                           const OgiveOptions* options, OgiveMetrics* metrics) {
  return guarded([&] {
    OgiveMetrics& result = required(metrics, "metrics");
    result = std::visit([](const auto& found) { return plain(found); },
                        evaluation_of(model, data, options).metrics);
  });
}

OgiveStatus ogive_evaluation_report(const OgiveModel* model, const OgiveData* data,
                                    const OgiveOptions* options, int32_t format, char** text) {
  return created(text, [&] {
    const Evaluation evaluation = evaluation_of(model, data, options);
    return new_report(
        format, [&] { return evaluation_text(model_of(model), evaluation); },
        [&](const TextSink& sink) { write_evaluation_json(model_of(model), evaluation, sink); });
  });
}
