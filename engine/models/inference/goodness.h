// How well a regression fits, beside the same one with no features.
#pragma once

#include <ogive/inference.h>

#include "engine/models/regression_setup.h"

namespace ogive::inference {

/// What the rows hold beside their features.
struct RowTotals {
  double observations = 0;
  /// The loss of a perfect classifier, which is zero unless labels are fractions.
  double least_loss = 0;
  bool has_offsets = false;
  bool has_clusters = false;
  /// Linear regression, for each target less its offset: the mean, and the sum of squares about it.
  Vector means = {};
  Vector squares = {};
};

RowTotals row_totals(const regression::Problem& problem);

/// The deviance and null deviance of each target.
std::vector<Goodness> sums_of_squares(const regression::Problem& problem, ConstSpan parameters,
                                      const RowTotals& totals);

/// Fills in all that follows from the deviances, given how many parameters were fitted.
void complete_goodness(Goodness& goodness, const regression::Problem& problem,
                       const RowTotals& totals, double parameters);

}  // namespace ogive::inference
