// What a classifier's predictions say about it, as numbers.
#pragma once

#include "engine/report/html/chart.h"
#include "engine/report/html/sample.h"

namespace ogive::html {

/// Stands for a class: every row's score for every class, all ranked together.
constexpr Index kPooled = -1;

/// One class against the rest. Both curves are empty if either side has no rows.
struct Ranking {
  /// The false and true positive rates.
  Points roc = {};
  /// Recall and precision.
  Points precision = {};
  double auc = 0;
  double average_precision = 0;
  /// The class's share of the weight.
  double prevalence = 0;
};

/// The areas are exact, and each curve keeps no more than about `most_points`.
Ranking rank(const Sample& sample, Index chosen, Index most_points);

struct CalibrationBin {
  double predicted = 0;
  double observed = 0;
  /// Wilson's 95% interval for `observed`.
  double lower = 0;
  double upper = 0;
};

/// Up to ten bins of equal weight, for the second of two classes or else the predicted class.
std::vector<CalibrationBin> calibrate(const Sample& sample);

}  // namespace ogive::html
