#include "python/native/options.h"

#include <fmt/core.h>
#include <nanobind/stl/string_view.h>
#include <ogive/estimate.h>

#include "engine/workflow/family.h"
#include "python/native/bindings.h"
#include "python/native/ranks.h"

namespace ogive::python {
namespace {

constexpr auto kByPosition = std::to_array<std::string_view>(
    {"strength", "lower", "upper", "class_weight", "smoothing", "class_prior", "min_levels"});

template <class... Tables>
nb::dict describe(Tables... tables) {
  nb::dict helps;
  const auto add = [&](std::string_view name, std::string_view help, const auto& /*field*/) {
    std::string spelt(name);
    std::ranges::replace(spelt, '-', '_');
    helps[spelt.c_str()] = help;
  };
  (for_each_option(tables, add), ...);
  return helps;
}

}  // namespace

void refuse_value(std::string_view name, nb::handle value) {
  throw OptionError(fmt::format("the option {} cannot be {}", name, nb::repr(value).c_str()));
}

void refuse_name(std::string_view name) {
  throw OptionError(
      fmt::format("there is no option \"{}\" here; ogive.describe_options() lists them", name));
}

bool same_option(std::string_view python_name, std::string_view table_name) {
  return std::ranges::equal(python_name, table_name,
                            [](char given, char own) { return given == (own == '-' ? '_' : own); });
}

Settings::Settings(const nb::dict& options) {
  for (const auto [key, value] : options) {
    const std::string name = nb::str(key).c_str();
    if (std::ranges::count(kByPosition, name) > 0 && PySequence_Check(value.ptr()) != 0) {
      assign(name, value, by_position[name]);
    } else if (name == "date_format") {
      assign(name, value, train.date_format);
    } else if (name == "ranks") {
      train.solver.runtime.ranks = ranks_in(value);
    } else if (name == "on_iteration") {
      watch(train.solver, value);
    } else {
      set_option(name, value, train.model, train.solver, train.tuning, train.roles);
    }
  }
  if (!train.roles.labels.empty() || train.roles.weight || !train.roles.offsets.empty()) {
    throw OptionError("labels, weights and offsets are arguments of fit, not options");
  }
  if (train.roles.cluster) throw OptionError("clusters are an argument of infer, not an option");
  train.validate();
  const Family& family = find_family(train.model.model);
  const bool regression = std::ranges::count(family.options, "strength") > 0;
  for (const auto& entry : by_position) {
    const bool listed = std::ranges::any_of(
        family.options, [&](std::string_view own) { return same_option(entry.first, own); });
    if (listed || (entry.first == "min_levels" && !regression)) continue;
    throw OptionError(fmt::format("{} does not apply to the model {}", entry.first, family.name));
  }
  train.model = family.settle(train);
}

nb::tuple to_tuple(const Iteration& iteration) {
  return nb::make_tuple(iteration.iteration, iteration.passes, iteration.seconds,
                        iteration.objective, iteration.gap, iteration.target_gap);
}

void watch(SolverOptions& solver, nb::handle callback) {
  if (callback.is_none()) return;
  solver.on_iteration = [callback](const Iteration& iteration) {
    const nb::gil_scoped_acquire locked;
    return !callback(to_tuple(iteration)).is(nb::bool_(false));
  };
}

nb::dict to_dict(const Summary& summary) {
  nb::list trace;
  for (const Iteration& iteration : summary.trace) trace.append(to_tuple(iteration));
  nb::dict fields;
  fields["solver"] = summary.solver;
  fields["stop"] = name_of(summary.stop);
  fields["reason"] = summary.reason;
  fields["iterations"] = summary.iterations;
  fields["passes"] = summary.passes;
  fields["objective"] = summary.objective;
  fields["gap"] = summary.gap;
  fields["seconds"] = summary.seconds;
  fields["trace"] = trace;
  return fields;
}

void bind_options(nb::module_& module) {
  module.def("option_tables", [] {
    nb::dict tables;
    tables["model"] = describe(ModelOptions{});
    tables["solver"] = describe(SolverOptions{});
    tables["columns"] = describe(Roles{});
    tables["read"] = describe(ReadOptions{});
    tables["estimate"] = describe(EstimateOptions{});
    return tables;
  });
}

}  // namespace ogive::python
