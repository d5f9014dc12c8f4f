// The features that a chart can have on an axis.
#pragma once

#include <string>
#include <vector>

#include "engine/report/html/census.h"
#include "engine/report/text_grid.h"

namespace ogive::html {

/// A number, one word's count, or a category. A category's value is the position of its level.
struct Feature {
  std::string name = {};
  /// Its terms.
  Index first = 0;
  Index count = 1;
  Texts levels = {};
  /// With a term for each level: the level of the first. Otherwise -1, and that term is the value.
  Index first_level = -1;
  /// Whether the last term marks a missing cell.
  bool marks_missing = false;
  bool dates = false;

  /// NaN if it is missing.
  [[nodiscard]] double value_in(const MatrixView& x, Index row) const;
};

/// By a column's name or position, or by a word's or a LIBSVM feature's term. Throws `OptionError`.
Feature find_feature(const TrainedModel& model, const std::string& name);
std::vector<Feature> find_features(const Encoder& encoder, const Texts& names);

/// Each term's, over the outputs.
Vector mean_weights(const Coefficients& coefficients);

/// Those that are named or else the two strongest, as far as the model has any. Strength is the
/// variance that a feature gives the scores or, in a model without weights, the share of its own
/// variance that lies between classes.
std::vector<Feature> choose_features(const TrainedModel& model, const Census& census,
                                     const Texts& names);

}  // namespace ogive::html
