// Standard errors and intervals.
#include <ogive/errors.h>
#include <ogive/predict.h>

#include <cmath>

#include "engine/capi/handles.h"
#include "engine/workflow/explanation.h"

using namespace ogive;
using namespace ogive::capi;

OgiveStatus ogive_model_term(const OgiveModel* model, int64_t row, int64_t column, double level,
                             OgiveTerm* term) {
  return guarded([&] {
    const TermEstimate found = required_errors(model_of(model)).term(row, column, level);
    required(term, "term") = {found.estimate, found.standard_error, found.statistic,
                              found.p_value,  found.lower,          found.upper};
  });
}

OgiveStatus ogive_model_goodness(const OgiveModel* model, int64_t target, OgiveGoodness* goodness) {
  return guarded([&] {
    const Inference& inference = required_errors(model_of(model));
    if (target < 0 || target >= std::ssize(inference.goodness)) {
      throw BadArgument("target is out of range");
    }
    const Goodness& fit = inference.goodness[target];
    required(goodness, "goodness") = {.errors = name_of(inference.kind).data(),
                                      .posterior = inference.posterior ? 1 : 0,
                                      .parameters = inference.parameters,
                                      .degrees_of_freedom = inference.degrees_of_freedom,
                                      .deviance = fit.deviance,
                                      .null_deviance = fit.null_deviance,
                                      .log_likelihood = fit.log_likelihood,
                                      .aic = fit.aic,
                                      .bic = fit.bic,
                                      .r_squared = fit.r_squared,
                                      .residual_sd = fit.residual_sd.value_or(NAN)};
  });
}

OgiveStatus ogive_predict_intervals(const OgiveModel* model, const OgiveData* data,
                                    const OgiveOptions* options, const char* kind, double level,
                                    double* lower, double* upper, int64_t room) {
  return guarded([&] {
    const IntervalOptions interval{from_name<Interval>("kind", required_text(kind, "kind")), level};
    const Inference& inference = required_errors(model_of(model));
    const EncodedTable rows = rows_for(model_of(model), data, Labels::unused, options);
    const Index outputs = model_of(model).predictor->outputs();
    require_room(lower, room, rows.x.rows, outputs);
    require_room(upper, room, rows.x.rows, outputs);
    write_intervals(inference, rows.x, {lower, outputs, 1}, {upper, outputs, 1}, interval,
                    {rows.offsets, runtime_of(options)});
  });
}
