// What one feature column is: a number, a category, words, or of no use.
#pragma once

#include <ogive/encoder.h>

#include <vector>

#include "engine/table/identifiers.h"
#include "engine/table/notation.h"
#include "engine/table/training_rows.h"

namespace ogive {

struct LearntFeature {
  /// A number's `mean` and `has_missing` are left for `learn_numbers`.
  ColumnEncoding encoding = {};
  /// Where text holds numbers or dates: its levels, and their values.
  CountedLevels counted = {};
  LevelValues read = {};
  Oddity oddity = Oddity::none;
  Notes notes = {};
  /// If set, the feature is to be learnt again from such a count.
  Counting recount = Counting::none;
};

/// How to count the levels of a column at first.
Counting first_counting(const TrainingRows& training, Index column);

/// Reads no cell. `counted` is as `counting` says.
LearntFeature learn_feature(const TrainingRows& training, Index column, CountedLevels counted,
                            Counting counting);

/// Finds the means of the numbers among `features`, and leaves out those that are identifiers.
void learn_numbers(const TrainingRows& training, std::vector<LearntFeature>& features);

}  // namespace ogive
