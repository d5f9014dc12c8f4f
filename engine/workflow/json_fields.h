// Plain structs as JSON objects. A struct lists its fields once, in a `for_each_field`, which
// serves for both writing and reading.
#pragma once

#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/option_table.h>

#include <algorithm>
#include <optional>
#include <type_traits>

#include "engine/io/json.h"

namespace ogive {

template <class Value>
inline constexpr bool kIsOptional = false;
template <class Value>
inline constexpr bool kIsOptional<std::optional<Value>> = true;

template <class Value>
inline constexpr bool kIsVector = false;
template <class Value>
inline constexpr bool kIsVector<std::vector<Value>> = true;

/// Leaves out fields that are unset or empty.
template <class Value>
Json as_json(const Value& value) {
  if constexpr (kIsOptional<Value>) {
    return value ? as_json(*value) : Json();
  } else if constexpr (std::is_enum_v<Value>) {
    return name_of(value);
  } else if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    return value;
  } else if constexpr (kIsVector<Value>) {
    Json array = Json::array();
    for (const auto& element : value) array.push_back(as_json(element));
    return array;
  } else {
    Json object = Json::object();
    // The visit only reads.
    for_each_field(const_cast<Value&>(value), [&](const char* name, const auto& field) {
      Json member = as_json(field);
      if (!member.empty() && member != "") object[name] = std::move(member);
    });
    return object;
  }
}

/// Fields that the JSON lacks keep their defaults. An error names the field.
template <class Value>
void read_json(const Json& json, Value& value) {
  if constexpr (kIsOptional<Value>) {
    read_json(json, value.emplace());
  } else if constexpr (std::is_enum_v<Value>) {
    value = from_name<Value>("its value", json.get<std::string>());
  } else if constexpr (std::is_same_v<Value, double>) {
    value = read_number(json);
  } else if constexpr (std::is_same_v<Value, Index>) {
    value = read_count(json);
  } else if constexpr (std::is_same_v<Value, bool> || std::is_same_v<Value, std::string>) {
    json.get_to(value);
  } else if constexpr (std::is_same_v<Value, std::vector<double>> ||
                       std::is_same_v<Value, std::vector<Index>>) {
    for (const double number : read_numbers(json)) read_json(Json(number), value.emplace_back());
  } else if constexpr (kIsVector<Value>) {
    if (!json.is_array()) throw InputError("expected an array");
    for (const Json& element : json) read_json(element, value.emplace_back());
  } else {
    if (!json.is_object()) throw InputError("expected an object");
    for_each_field(value, [&](const char* name, auto& field) {
      try {
        if (const auto member = json.find(name); member != json.end()) read_json(*member, field);
      } catch (const Json::type_error&) {
        throw InputError(fmt::format("{}: the value has the wrong type", name));
      } catch (const Error& error) {
        throw InputError(fmt::format("{}: {}", name, error.what()));
      }
    });
  }
}

}  // namespace ogive
