// Works on any table of options, through its `for_each_option`.
#pragma once

#include <ogive/model_options.h>

#include <string>
#include <type_traits>

namespace ogive {

/// "--tol", or "-C".
std::string flag_of(std::string_view name);

/// Calls `visit(name, field, default value)` for each option.
template <class Options, class Visit>
void for_each_default(Options& options, const Visit& visit) {
  Options defaults;
  std::vector<const void*> usual;
  for_each_option(defaults, [&](std::string_view /*name*/, std::string_view /*help*/,
                                const auto& field) { usual.push_back(&field); });
  auto next = usual.begin();
  for_each_option(options,
                  [&]<class Field>(std::string_view name, std::string_view /*help*/, Field& field) {
                    visit(name, field, *static_cast<const Field*>(*next++));
                  });
}

/// Calls `visit(name, field)` for each option that does not have its default value.
template <class Options, class Visit>
void for_each_changed_option(Options options, const Visit& visit) {
  for_each_default(options, [&](std::string_view name, const auto& field, const auto& usual) {
    if (field != usual) visit(name, field);
  });
}

/// Each sets an option from its text, or adds to a list. They throw `OptionError`.
void set_option(std::string_view name, std::string_view text, double& field);
void set_option(std::string_view name, std::string_view text, Index& field);
void set_option(std::string_view name, std::string_view text, int& field);
void set_option(std::string_view name, std::string_view text, std::string& field);
/// "A,B".
void set_option(std::string_view name, std::string_view text, std::vector<std::string>& field);
void set_option(std::string_view name, std::string_view text, std::vector<double>& field);
/// "A=1,B=2". A name may hold commas and equals signs.
void set_option(std::string_view name, std::string_view text, std::vector<NamedValue>& field);
/// "A=poisson,B=uniform", or a bare distribution for "*".
void set_option(std::string_view name, std::string_view text,
                std::vector<NamedDistribution>& field);

template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
void set_option(std::string_view name, std::string_view text, Enum& field) {
  field = from_name<Enum>(flag_of(name), text);
}

template <class Value>
void set_option(std::string_view name, std::string_view text, std::optional<Value>& field) {
  set_option(name, text, field.emplace());
}

}  // namespace ogive
