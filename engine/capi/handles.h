// What stands behind the C interface's handles.
#pragma once

#include <ogive/estimate_table.h>
#include <ogive/train.h>

#include <mutex>
#include <variant>

#include "engine/capi/boundary.h"
#include "engine/workflow/arrays.h"

struct OgiveOptions {
  bool for_estimates = false;
  /// Its solver's runtime serves every kind of work.
  ogive::TrainOptions training = {};
  ogive::TableEstimateOptions estimating = {};
  ogive::ReadOptions reading = {};
};

struct OgiveData {
  std::variant<ogive::Arrays, ogive::Table> rows;
};

struct OgiveModel {
  explicit OgiveModel(ogive::Training result);

  const ogive::Training training;
  std::vector<const char*> classes;
  std::vector<OgiveHeldOut> held_out;

  /// A wide model has millions of terms, so they are named only when asked for.
  mutable std::once_flag terms_named;
  mutable std::vector<std::string> terms;
  mutable std::vector<const char*> term_pointers;
};

namespace ogive::capi {

/// Null gives the defaults.
const OgiveOptions& any_options(const OgiveOptions* options);
inline const RuntimeOptions& runtime_of(const OgiveOptions* options) {
  return any_options(options).training.solver.runtime;
}
/// Both throw `OptionError` for options that were created for the other use.
const TrainOptions& training_options(const OgiveOptions* options);
TableEstimateOptions estimate_options(const OgiveOptions* options);

inline const TrainedModel& model_of(const OgiveModel* model) {
  return required(model, "model").training.model;
}

/// Either kind of data as the rows that `model` takes. Records the notes.
EncodedTable rows_for(const TrainedModel& model, const OgiveData* data, Labels labels,
                      const OgiveOptions* options);

}  // namespace ogive::capi
