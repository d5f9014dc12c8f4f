// The range of each column in each class, and what it shows about one column at a time.
#pragma once

#include <ogive/inference_options.h>

#include "engine/objectives/regression/problem.h"

namespace ogive::inference {

class Extents {
 public:
  /// Of the `chosen` columns, in the rows of `data` that have weight.
  Extents(const regression::Likelihood& likelihood, const Dataset& data, std::vector<Index> chosen);

  /// Whether their numbers would fill more than some megabytes.
  static bool too_large(const regression::Problem& problem);

  /// The value of a column that has only one.
  [[nodiscard]] std::optional<double> only_value(Index column) const;
  /// Whether no two classes' ranges touch.
  [[nodiscard]] bool predicts(Index column) const;
  /// Whether a threshold has each class on one side of it or on it, and some rows off it. Without
  /// an intercept, the threshold is zero.
  [[nodiscard]] bool separates(Index column, bool intercept) const;
  /// Whether each level has only one class.
  [[nodiscard]] bool predicts(const Category& category) const;
  /// Whether the level that has no column lacks some class, but not all.
  [[nodiscard]] bool baseline_separates(const Category& category) const;

 private:
  struct Range {
    double low;
    double high;
    auto operator<=>(const Range&) const = default;
  };

  /// Of the classes that have rows, in rising order.
  [[nodiscard]] std::vector<Range> ranges(Index column) const;
  [[nodiscard]] Index classes_in_baseline(const Category& category) const;
  /// The count, the least and the greatest of the values other than zero.
  [[nodiscard]] const double* cell(Index k, Index column) const;

  Index classes_;
  std::vector<Index> chosen_;
  /// Each column's position in `chosen_`, or -1.
  std::vector<Index> slots_;
  /// Each class's rows, then the cells.
  Vector totals_;
};

/// 0, 1, ...
std::vector<Index> all_columns(const regression::Problem& problem);

}  // namespace ogive::inference
