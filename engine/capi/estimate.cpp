#include <ogive/errors.h>
#include <ogive/report.h>

#include <algorithm>

#include "engine/capi/handles.h"

using namespace ogive;
using namespace ogive::capi;

struct OgiveEstimator {
  explicit OgiveEstimator(TableEstimate found) : result(std::move(found)) {
    names.reserve(result.estimate.parameters.size());  // So that no name moves.
    for (const ParameterEstimate& one : result.estimate.parameters) {
      parameters.push_back({names.emplace_back(result.name_of(one)).c_str(), one.maximum_likelihood,
                            one.mode, one.mean, one.lower, one.upper});
    }
    set_notes(result.notes);
  }

  const TableEstimate result;
  std::vector<std::string> names;
  std::vector<OgiveParameter> parameters;
};

namespace {

TableEstimate estimate_from(const Arrays& arrays, const TableEstimateOptions& options) {
  if (!options.columns.empty() || options.weight) {
    throw OptionError("--column and --weight apply to a table, not to arrays");
  }
  TableEstimate result{.distribution = options.estimate.distribution,
                       .level = options.estimate.level,
                       .estimator = Estimator(options.estimate)};
  result.estimator.update(arrays.x, arrays.weights, options.runtime);
  result.estimate = result.estimator.estimate();
  result.notes = result.estimate.notes;
  for (Index at = 1; at <= arrays.x.columns; ++at) result.columns.push_back(std::to_string(at));
  return result;
}

const TableEstimate& result_of(const OgiveEstimator* estimator) {
  return required(estimator, "estimator").result;
}

}  // namespace

OgiveStatus ogive_estimate(const OgiveData* data, const OgiveOptions* options,
                           OgiveEstimator** estimator) {
  return created(estimator, [&] {
    const Table* table = std::get_if<Table>(&required(data, "data").rows);
    const TableEstimateOptions how = estimate_options(options);
    return new OgiveEstimator(table != nullptr ? estimate(*table, how)
                                               : estimate_from(std::get<Arrays>(data->rows), how));
  });
}

OgiveStatus ogive_estimator_merge(const OgiveEstimator* first, const OgiveEstimator* second,
                                  OgiveEstimator** merged) {
  return created(merged, [&] {
    TableEstimate both = result_of(first);
    if (both.columns != result_of(second).columns || both.levels != result_of(second).levels) {
      throw InputError("estimators can be merged only if they have the same columns and levels");
    }
    both.estimator.merge(result_of(second).estimator);
    both.estimate = both.estimator.estimate();
    both.notes = both.estimate.notes;
    return new OgiveEstimator(std::move(both));
  });
}

OgiveStatus ogive_estimator_results(const OgiveEstimator* estimator, OgiveEstimates* estimates) {
  return guarded([&] {
    const Estimates& found = result_of(estimator).estimate;
    required(estimates, "estimates") = {.count = std::ssize(estimator->parameters),
                                        .parameters = estimator->parameters.data(),
                                        .posterior = found.posterior.c_str(),
                                        .weight = found.weight,
                                        .missing_weight = found.missing_weight,
                                        .log_likelihood = found.log_likelihood};
  });
}

OgiveStatus ogive_estimator_report(const OgiveEstimator* estimator, int32_t format, char** text) {
  return created(text, [&] {
    return new_report(
        format, [&] { return estimate_text(result_of(estimator)); },
        [&](const TextSink& sink) { write_estimate_json(result_of(estimator), sink); });
  });
}

OgiveStatus ogive_estimator_sample_posterior(const OgiveEstimator* estimator, int64_t count,
                                             int64_t seed, double* out, int64_t room) {
  return guarded([&] {
    const TableEstimate& result = result_of(estimator);
    require_room(out, room, count, std::ssize(result.estimate.parameters));
    std::ranges::copy(result.estimator.sample_posterior(count, seed), out);
  });
}

OgiveStatus ogive_estimator_sample(const OgiveEstimator* estimator, int64_t count, int64_t seed,
                                   int64_t trials, double* out, int64_t room) {
  return guarded([&] {
    const TableEstimate& result = result_of(estimator);
    require_room(out, room, count, std::ssize(result.columns));
    std::ranges::copy(result.estimator.sample(count, seed, trials), out);
  });
}

void ogive_estimator_free(OgiveEstimator* estimator) { delete estimator; }
