// The area under the ROC curve.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/runtime/executor.h"

namespace ogive {

struct RankedRow {
  double score = 0;
  /// Positive for a row of the class, and negative for a row outside it.
  double weight = 0;
};

/// From the lowest.
void sort_by_score(std::vector<RankedRow>& rows);

/// Appends the entries of rows `first` to `end - 1`. Called from several threads at once.
using RankedRowSource = std::function<void(Index first, Index end, std::vector<RankedRow>& out)>;

/// Unset unless both signs occur. No score may be NaN.
std::optional<double> area_under_roc(Index rows, const RankedRowSource& source,
                                     const Executor& executor);

}  // namespace ogive
