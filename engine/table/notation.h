// Finds the one way of writing numbers or dates that fits most of a text column.
#pragma once

#include <ogive/matrix_view.h>

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace ogive {

constexpr double kUnreadable = std::numeric_limits<double>::infinity();

struct LevelValues {
  /// For each level: its value, NaN if it means missing, or `kUnreadable`.
  std::vector<double> values = {};
  /// Set for dates.
  std::string date_format = {};
  char decimal = '.';
  /// Another pattern that fits as well, and a level to which it gives another date.
  std::string rival_format = {};
  Index disputed_level = 0;
};

enum class Notations : std::uint8_t { numbers, dates, any };

/// `decimal` and `date_format`, which may be empty, win where several notations fit equally.
LevelValues read_levels(const std::vector<std::string>& levels, Notations allowed, char decimal,
                        const std::string& date_format);

}  // namespace ogive
