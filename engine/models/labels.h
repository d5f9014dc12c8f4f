// Checks and totals of the columns beside the features: labels and row weights.
#pragma once

#include "engine/data/dataset.h"

namespace ogive {

struct ClassTotals {
  /// The labels that occur in rows of positive weight, in rising order.
  Vector classes;
  /// Each class's total row weight.
  Vector weights;
  /// The least positive row weight.
  double least_weight = 1;
};

/// One pass over the labels (`targets`, one column) and row weights. Throws `InputError`, naming
/// the row, for a label that is not finite or a weight that is negative or not finite; and for no
/// rows, no positive weight, or more than `kMostClasses` classes.
ClassTotals count_classes(const Dataset& data);

/// The same for targets that are probabilities, of the second class (one column) or of each class.
/// The classes are 0, 1, ...
ClassTotals sum_class_shares(const Dataset& data);

struct TargetTotals {
  double weight = 0;
  /// For each target, the weighted sums of its values and of their squares.
  Vector sums;
  Vector squares;
};

/// The same for targets that are measurements, but a total weight of zero is no error.
TargetTotals sum_targets(const Dataset& data);

/// Throws `InputError`, naming the row, unless `weight` is finite and not negative.
void check_row_weight(double weight, Index row);
/// Throws `InputError` unless `total` is positive and finite.
void check_total_weight(double total);

}  // namespace ogive
