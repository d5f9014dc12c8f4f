// What a Bayes classifier has learnt.
#include <nanobind/stl/string_view.h>

#include "python/native/bindings.h"
#include "python/native/model.h"
#include "python/native/options.h"

namespace ogive::python {
namespace {

nb::list names_in(const std::vector<Distribution>& distributions) {
  nb::list names;
  for (const Distribution distribution : distributions) names.append(name_of(distribution));
  return names;
}

nb::dict describe(const Model& model) {
  const BayesModel& bayes = bayes_of(model);
  BayesOptions options = bayes.state().options;
  nb::dict fields;
  for_each_option(options, [&]<class Field>(const char* name, const char* /*help*/, Field& field) {
    if constexpr (std::is_enum_v<Field>) {
      fields[name] = name_of(field);
    } else if constexpr (std::is_arithmetic_v<Field>) {
      fields[name] = field;
    } else {
      fields[name] = field ? nb::cast(*field) : nb::none();
    }
  });
  fields["labels"] = options.classes;
  fields["given_priors"] = options.class_priors;
  fields["smoothing"] = options.smoothing;
  fields["asked"] = names_in(options.distributions);
  fields["distributions"] = names_in(bayes.state().layout.distributions);
  fields["levels"] = bayes.state().layout.levels;
  fields["class_weights"] = to_array(bayes.class_weights());
  fields["class_priors"] = to_array(bayes.class_priors());
  fields["boundary"] = bayes.boundary();
  fields["free_parameters"] = bayes.free_parameters();
  return fields;
}

nb::dict parameters(const Model& model, std::string_view distribution) {
  const ClassParameters found =
      bayes_of(model).parameters(from_name<Distribution>("distribution", distribution));
  nb::dict fields;
  const auto add = [&](const char* name, const std::vector<double>& values) {
    if (!values.empty()) fields[name] = to_array(values, found.width);
  };
  fields["columns"] = found.columns;
  add("counts", found.counts);
  add("log_probabilities", found.log_probabilities);
  add("means", found.means);
  add("variances", found.variances);
  add("floors", found.floors);
  add("covariances", found.covariances);
  add("lower", found.lower);
  add("upper", found.upper);
  return fields;
}

template <class Find>
nb::tuple axes_from(const Find& find) {
  const Axes axes = [&] {
    const nb::gil_scoped_release released;
    return find();
  }();
  return nb::make_tuple(to_array(axes.centre),
                        to_array(axes.directions, std::ssize(axes.variances)),
                        to_array(axes.variances));
}

}  // namespace

void bind_bayes_parameters(nb::module_& module) {
  module.def("describe_bayes", describe);
  module.def("bayes_parameters", parameters);
  module.def("linear_weights", [](const Model& model, bool centred) -> nb::object {
    const std::optional<Coefficients> found = bayes_of(model).linear_weights(centred);
    if (!found) return nb::none();
    return nb::make_tuple(to_array(found->weights, found->columns()), to_array(found->intercepts));
  });
  module.def("discriminant_axes", [](const Model& model, bool of_means) {
    return axes_from([&] {
      return bayes_of(model).discriminant_axes(of_means ? BetweenClasses::means
                                                        : BetweenClasses::total_minus_within);
    });
  });
  module.def("principal_axes", [](const Model& model, Index class_position) {
    return axes_from([&] { return bayes_of(model).principal_axes(class_position); });
  });
}

}  // namespace ogive::python
