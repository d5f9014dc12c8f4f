// Dates as numbers.
#pragma once

#include <optional>
#include <span>
#include <string>

namespace ogive {

/// The `strptime` patterns that are tried unasked.
std::span<const char* const> date_formats();

/// Days from 1970-01-01, if all of `text` is a date in `format`, with or without a time of day.
std::optional<double> days_of(const std::string& text, const char* format);

}  // namespace ogive
