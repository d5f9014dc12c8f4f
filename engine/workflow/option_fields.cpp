#include "engine/workflow/option_fields.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <cmath>
#include <limits>
#include <utility>

#include "engine/table/numbers.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

[[noreturn]] void refuse(std::string_view name, std::string_view wanted, std::string_view text) {
  throw OptionError(fmt::format("{} takes {}, not {}", flag_of(name), wanted, in_quotes(text)));
}

std::optional<double> number_in(std::string_view text) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (text == "inf" || text == "-inf") return text == "inf" ? kInfinity : -kInfinity;
  return plain_number(text);
}

Index whole_number(std::string_view name, std::string_view text, double largest) {
  const double value = number_in(text).value_or(NAN);
  if (value != std::floor(value)) refuse(name, "a whole number", text);
  if (std::abs(value) > largest) refuse(name, fmt::format("a number up to {}", largest), text);
  return static_cast<Index>(value);
}

std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start <= text.size(); start += pieces.back().size() + 1) {
    pieces.emplace_back(text.substr(start, text.find(',', start) - start));
  }
  return pieces;
}

}  // namespace

std::string flag_of(std::string_view name) {
  return fmt::format("{}{}", name.size() == 1 ? "-" : "--", name);
}

void set_option(std::string_view name, std::string_view text, double& field) {
  const std::optional<double> value = number_in(text);
  if (!value) refuse(name, "a number such as 0.5", text);
  field = *value;
}

void set_option(std::string_view name, std::string_view text, Index& field) {
  field = whole_number(name, text, 0x1p53);
}

void set_option(std::string_view name, std::string_view text, int& field) {
  field = static_cast<int>(whole_number(name, text, std::numeric_limits<int>::max()));
}

void set_option(std::string_view /*name*/, std::string_view text, std::string& field) {
  field = text;
}

void set_option(std::string_view /*name*/, std::string_view text, std::vector<std::string>& field) {
  for (std::string& piece : split_at_commas(text)) field.push_back(std::move(piece));
}

void set_option(std::string_view name, std::string_view text, std::vector<double>& field) {
  for (const std::string& piece : split_at_commas(text)) {
    set_option(name, piece, field.emplace_back());
  }
}

void set_option(std::string_view name, std::string_view text, std::vector<NamedValue>& field) {
  std::string pending;
  for (const std::string& piece : split_at_commas(text)) {
    const std::size_t equals = piece.rfind('=');
    const std::optional<double> value =
        equals == std::string::npos ? std::nullopt : number_in(piece.substr(equals + 1));
    if (value) {
      field.push_back({std::exchange(pending, "") + piece.substr(0, equals), *value});
    } else {
      pending += piece + ',';
    }
  }
  if (!pending.empty()) refuse(name, "NAME=NUMBER, or several with commas between", text);
}

void set_option(std::string_view name, std::string_view text,
                std::vector<NamedDistribution>& field) {
  for (const std::string& piece : split_at_commas(text)) {
    const std::size_t equals = piece.rfind('=');
    const bool bare = equals == std::string::npos;
    field.push_back({bare ? "*" : piece.substr(0, equals)});
    set_option(name, bare ? piece : piece.substr(equals + 1), field.back().distribution);
  }
}

}  // namespace ogive
