// Sets the engine's options from a dict. Names are those of the option tables, with _ for -.
#pragma once

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <ogive/errors.h>
#include <ogive/table_options.h>
#include <ogive/train.h>

#include <algorithm>
#include <map>

#include "python/native/arrays.h"

namespace ogive::python {

[[noreturn]] void refuse_value(std::string_view name, nb::handle value);

template <class Value>
void assign(std::string_view name, nb::handle value, Value& field) {
  if constexpr (std::is_enum_v<Value>) {
    field = from_name<Value>(name, nb::str(value).c_str());
  } else if constexpr (std::is_same_v<Value, std::string>) {
    field = std::string(nb::str(value).c_str());
  } else if constexpr (std::is_same_v<Value, bool>) {
    field = value.equal(nb::bool_(true));
    if (!field && !value.equal(nb::bool_(false))) refuse_value(name, value);
  } else if (!nb::try_cast(value, field)) {
    refuse_value(name, value);
  }
}

template <class Value>
void assign(std::string_view name, nb::handle value, std::optional<Value>& field) {
  assign(name, value, field.emplace());
}

/// One value, or any nesting of them. Named entries come as a dict, or as one value for all.
template <class Entry>
void assign(std::string_view name, nb::handle value, std::vector<Entry>& field) {
  if constexpr (requires(Entry entry) { entry.name; }) {
    const auto add = [&](const char* key, nb::handle item) {
      auto& [entry_name, entry_value] = field.emplace_back();
      entry_name = std::string(key);
      assign(name, item, entry_value);
    };
    if (!nb::isinstance<nb::dict>(value)) return add("*", value);
    for (const auto [key, item] : nb::borrow<nb::dict>(value)) add(nb::str(key).c_str(), item);
  } else if (nb::isinstance<nb::iterable>(value) && !nb::isinstance<nb::str>(value)) {
    for (const nb::handle item : value) assign(name, item, field);
  } else {
    assign(name, value, field.emplace_back());
  }
}

bool same_option(std::string_view python_name, std::string_view table_name);
[[noreturn]] void refuse_name(std::string_view name);

/// Sets the option in whichever of `tables` has it. None leaves its default.
template <class... Tables>
void set_option(std::string_view name, nb::handle value, Tables&... tables) {
  bool found = false;
  const auto visit = [&](std::string_view own, std::string_view /*help*/, auto& field) {
    if (found || own.size() != name.size() || !same_option(name, own)) return;
    found = true;
    if (!value.is_none()) assign(name, value, field);
  };
  (for_each_option(tables, visit), ...);
  if (!found) refuse_name(name);
}

template <class... Tables>
void set_options(const nb::dict& options, Tables&... tables) {
  for (const auto [key, value] : options) set_option(nb::str(key).c_str(), value, tables...);
}

/// All that a dict says about a fit.
struct Settings {
  /// Checks the options and fills in their defaults.
  explicit Settings(const nb::dict& options);

  /// Where the option came as a sequence, with a number for each term or class, puts it in `field`.
  template <class Number>
  void place(const char* name, std::vector<Number>& field) const {
    const auto found = by_position.find(name);
    if (found != by_position.end()) field.assign(found->second.begin(), found->second.end());
  }

  TrainOptions train;
  std::map<std::string, std::vector<double>, std::less<>> by_position;
};

/// Calls `callback`, which must outlive the fit, with each iteration's fields. False stops the fit.
void watch(SolverOptions& solver, nb::handle callback);
nb::tuple to_tuple(const Iteration& iteration);
nb::dict to_dict(const Summary& summary);

}  // namespace ogive::python
