// The combinations of a joint table, sorted, and so searchable as a tree of their columns.
#pragma once

#include <ogive/bayes.h>

#include "engine/models/bayes/combinations.h"

namespace ogive::bayes {

struct JointIndex {
  /// Throws `InputError` unless the layout's combinations are distinct and sorted.
  explicit JointIndex(const BayesLayout& layout);

  [[nodiscard]] Index size() const { return combinations.size(); }
  [[nodiscard]] const double* row(Index number) const {
    return &combinations.rows()[number * width];
  }
  /// A value's position among its column's, or -1.
  [[nodiscard]] Index level(Index slot, double value) const;
  /// Appends the combinations that agree with `query` wherever both have a value.
  void find_matches(const double* query, std::vector<Index>& matches) const;

  Index width;
  Combinations combinations;
  /// Each column's distinct values, rising.
  std::vector<Vector> values;
  /// Whether each combination has no NaN, and how many have none.
  std::vector<bool> complete;
  Index complete_count = 0;
};

}  // namespace ogive::bayes
