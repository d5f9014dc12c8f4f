// Estimating one distribution's parameters.
#include <ogive/estimate.h>

#include "python/native/bindings.h"
#include "python/native/options.h"
#include "python/native/unlocked.h"

namespace ogive::python {
namespace {

Estimator updated(Estimator estimator, nb::handle values, nb::handle weights, int threads) {
  const Borrowed x(values);
  const Borrowed row_weights(weights);
  RuntimeOptions runtime{.threads = threads};
  unlocked(runtime, [&] { estimator.update(*x, *row_weights, runtime); });
  return estimator;
}

nb::dict estimates_of(const Estimator& estimator) {
  const Estimates found = estimator.estimate();
  nb::list parameters;
  for (const ParameterEstimate& own : found.parameters) {
    parameters.append(nb::make_tuple(own.name, own.indices, own.maximum_likelihood, own.mode,
                                     own.mean, own.lower, own.upper));
  }
  nb::dict posterior;
  for (const NamedValues& own : found.posterior_parameters) {
    posterior[own.name.c_str()] = to_array(own.values);
  }
  nb::dict fields;
  fields["parameters"] = parameters;
  fields["posterior"] = found.posterior;
  fields["posterior_parameters"] = posterior;
  fields["proper"] = found.proper;
  fields["log_likelihood"] = found.log_likelihood;
  fields["weight"] = found.weight;
  fields["missing_weight"] = found.missing_weight;
  fields["notes"] = found.notes;
  return fields;
}

}  // namespace

void bind_estimate(nb::module_& module) {
  using Released = nb::gil_scoped_release;
  nb::class_<Estimator>(module, "Estimator")
      .def("__init__",
           [](Estimator* own, const nb::dict& given) {
             EstimateOptions options;
             set_options(given, options);
             new (own) Estimator(std::move(options));
           })
      .def("updated", updated, nb::arg(), nb::arg().none(), nb::arg())
      .def("merged",
           [](Estimator own, const Estimator& other) {
             own.merge(other);
             return own;
           })
      .def("estimates", estimates_of)
      .def("sample_posterior",
           [](const Estimator& own, Index count, Index seed) {
             return to_array([&] {
               const Released released;
               return own.sample_posterior(count, seed);
             }());
           })
      .def("sample", [](const Estimator& own, Index count, Index seed, Index trials) {
        return to_array([&] {
          const Released released;
          return own.sample(count, seed, trials);
        }());
      });
}

}  // namespace ogive::python
