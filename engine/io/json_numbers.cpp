// A packed array is a binary node that holds the doubles' own bytes.
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/io/json.h"

namespace ogive {

Json pack_numbers(std::span<const double> values) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data());
  return Json::binary(std::vector<std::uint8_t>(bytes, bytes + values.size_bytes()));
}

Json pack_rows(std::span<const double> values, Index rows) {
  Json result = Json::array();
  for (Index row = 0; row < rows; ++row) {
    const std::size_t length = values.size() / rows;
    result.push_back(pack_numbers(values.subspan(row * length, length)));
  }
  return result;
}

double read_number(const Json& value) {
  using Limits = std::numeric_limits<double>;
  if (value.is_number()) return value.get<double>();
  if (value.is_null()) return Limits::quiet_NaN();
  if (value == "inf") return Limits::infinity();
  if (value == "-inf") return -Limits::infinity();
  throw InputError(std::string("expected a number, but found a value of type ") +
                   value.type_name());
}

std::vector<double> read_numbers(const Json& array) {
  std::vector<double> values;
  if (array.is_binary()) {
    values.resize(array.get_binary().size() / sizeof(double));
    std::ranges::copy(array.get_binary(), reinterpret_cast<std::uint8_t*>(values.data()));
    return values;
  }
  if (!array.is_array()) throw InputError("expected an array of numbers");
  for (const Json& value : array) values.push_back(read_number(value));
  return values;
}

std::vector<double> read_rows(const Json& rows) {
  if (!rows.is_array()) throw InputError("expected rows of numbers");
  std::vector<double> values;
  std::size_t count = 0;
  for (const Json& row : rows) {
    const std::vector<double> numbers = read_numbers(row);
    if (values.size() != count++ * numbers.size()) throw InputError("rows differ in length");
    values.insert(values.end(), numbers.begin(), numbers.end());
  }
  return values;
}

Index read_count(const Json& value) {
  constexpr double kLargestExact = 0x1p53;
  const double number = read_number(value);
  if (!(number >= 0 && number <= kLargestExact) || number != std::floor(number)) {
    throw InputError("expected a whole number from 0 to 2^53");
  }
  return static_cast<Index>(number);
}

}  // namespace ogive
