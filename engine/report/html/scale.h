// One axis of a chart.
#pragma once

#include <limits>
#include <string>
#include <vector>

namespace ogive::html {

struct Tick {
  double value;
  std::string label;
};

struct Scale {
  std::string title = {};
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  bool logarithmic = false;
  /// Ticks only at whole numbers.
  bool whole = false;
  /// The values are days from 1970.
  bool dates = false;
  /// For a category: what 0, 1, ... stand for.
  std::vector<std::string> levels = {};

  /// Whether the value is finite, and positive where it must be.
  [[nodiscard]] bool admits(double value) const;
  /// Widens the range to the value, if it is admitted.
  void include(double value);
  /// With a margin on each side, and never empty.
  [[nodiscard]] Scale padded(double margin = 0.04) const;
  /// 0 at `low`, and 1 at `high`.
  [[nodiscard]] double share(double value) const;
  /// At round values, and no more than `most` + 1.
  [[nodiscard]] std::vector<Tick> ticks(int most) const;
};

}  // namespace ogive::html
