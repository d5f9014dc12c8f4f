// JSON documents that hold millions of numbers, and keep every bit of each.
#pragma once

#include <ogive/text_sink.h>

#include <nlohmann/json.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "engine/runtime/executor.h"

namespace ogive {

using Json = nlohmann::ordered_json;

/// An array of numbers as one node, which is written and parsed on all threads.
Json pack_numbers(std::span<const double> values);
/// The same as an array of `rows` arrays.
Json pack_rows(std::span<const double> values, Index rows);

/// These read what `write_json` writes, and throw `InputError` at anything else.
double read_number(const Json& value);
std::vector<double> read_numbers(const Json& array);
/// Joins rows of equal length.
std::vector<double> read_rows(const Json& rows);
/// A whole number from 0.
Index read_count(const Json& value);

/// JSON has no word for them, so infinities are written as "inf" and "-inf", and NaN as null.
/// Throws `InputError` at text that is not UTF-8.
void write_json(const TextSink& sink, const Json& document, const Executor& executor);

/// Long arrays of numbers come back packed: read every array of numbers with `read_numbers`.
/// Throws `InputError`. Time and memory are linear in the text, whatever it holds.
Json parse_json(std::string_view text, const Executor& executor);

}  // namespace ogive
