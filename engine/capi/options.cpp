// Options by name. Their names, types and checks all come from the engine's tables.
#include <fmt/format.h>
#include <ogive/errors.h>
#include <ogive/table_options.h>

#include "engine/capi/handles.h"
#include "engine/table/wording.h"
#include "engine/workflow/option_fields.h"

namespace ogive::capi {
namespace {

template <class Visit>
void for_each_option(OgiveOptions& options, const Visit& visit) {
  if (options.for_estimates) {
    visit("column", "The column of a table, or several", options.estimating.columns);
    visit("weight", "A column of row weights", options.estimating.weight);
    for_each_option(options.estimating.estimate, visit);
    for_each_option(options.training.solver.runtime, visit);
  } else {
    for_each_option(options.training.roles, visit);
    for_each_option(options.training.model, visit);
    for_each_option(options.training.tuning, visit);
    for_each_option(options.training.solver, visit);
    visit("date-format", "How dates are written, such as %d/%m/%Y", options.training.date_format);
  }
  for_each_option(options.reading, visit);
}

template <class Field>
Field with_text(std::string_view name, std::string_view text, Field field) {
  if constexpr (std::is_same_v<Field, bool> || std::is_same_v<Field, std::optional<bool>>) {
    constexpr auto kSpellings = std::to_array<std::string_view>({"false", "true", "0", "1"});
    field = find_name(flag_of(name), text, kSpellings) % 2 == 1;
  } else {
    set_option(name, text, field);
  }
  return field;
}

void set(OgiveOptions& options, std::string_view wanted, std::string_view text) {
  bool found = false;
  for_each_option(options, [&](std::string_view name, const char* /*help*/, auto& field) {
    if (name != wanted) return;
    field = with_text(name, text, field);
    found = true;
  });
  if (found) return;
  throw OptionError(fmt::format("{} is not an option for {}; ogive_options_describe lists them",
                                in_quotes(wanted), options.for_estimates ? "estimates" : "models"));
}

}  // namespace

const OgiveOptions& any_options(const OgiveOptions* options) {
  static const OgiveOptions kDefaults;
  return options != nullptr ? *options : kDefaults;
}

const TrainOptions& training_options(const OgiveOptions* options) {
  if (!any_options(options).for_estimates) return any_options(options).training;
  throw OptionError("these options are for estimates; use ogive_options_create");
}

TableEstimateOptions estimate_options(const OgiveOptions* options) {
  if (options != nullptr && !options->for_estimates) {
    throw OptionError("these options are for models; use ogive_options_create_for_estimates");
  }
  TableEstimateOptions result = any_options(options).estimating;
  result.runtime = runtime_of(options);
  return result;
}

}  // namespace ogive::capi

using namespace ogive::capi;

OgiveStatus ogive_options_create(OgiveOptions** options) {
  return created(options, [] { return new OgiveOptions; });
}

OgiveStatus ogive_options_create_for_estimates(OgiveOptions** options) {
  return created(options, [] { return new OgiveOptions{.for_estimates = true}; });
}

void ogive_options_free(OgiveOptions* options) { delete options; }

OgiveStatus ogive_options_set(OgiveOptions* options, const char* name, const char* value) {
  return guarded([&] {
    set(required(options, "options"), required_text(name, "name"), required_text(value, "value"));
  });
}

OgiveStatus ogive_options_set_number(OgiveOptions* options, const char* name, double value) {
  return guarded([&] { return ogive_options_set(options, name, fmt::to_string(value).c_str()); });
}

OgiveStatus ogive_options_describe(const OgiveOptions* options, int64_t position, const char** name,
                                   const char** help) {
  return guarded([&] {
    required(name, "name") = required(help, "help") = nullptr;
    if (position < 0) throw BadArgument("position is negative");
    OgiveOptions table{.for_estimates = any_options(options).for_estimates};
    int64_t next = 0;
    for_each_option(table, [&](const char* its_name, const char* its_help, const auto& /*field*/) {
      if (next++ != position) return;
      *name = its_name;
      *help = its_help;
    });
  });
}

OgiveStatus ogive_options_set_warm_start(OgiveOptions* options, const OgiveModel* model) {
  return guarded([&] {
    training_options(options);
    required(options, "options").training.warm_start =
        model != nullptr ? std::optional(model_of(model)) : std::nullopt;
  });
}

OgiveStatus ogive_options_on_iteration(OgiveOptions* options,
                                       int (*callback)(const OgiveIteration*, void*), void* user) {
  return guarded([&] {
    auto& hook = required(options, "options").training.solver.on_iteration = nullptr;
    if (callback == nullptr) return;
    hook = [=](const ogive::Iteration& now) {
      const OgiveIteration state{now.iteration, now.passes, now.seconds,
                                 now.objective, now.gap,    now.target_gap};
      return callback(&state, user) == 0;
    };
  });
}

OgiveStatus ogive_options_should_stop(OgiveOptions* options, int (*callback)(void*), void* user) {
  return guarded([&] {
    auto& hook = required(options, "options").training.solver.runtime.should_stop = nullptr;
    if (callback != nullptr) hook = [=] { return callback(user) != 0; };
  });
}
