// One or two features, and a model's predictions over them.
#pragma once

#include "engine/report/html/chart.h"
#include "engine/report/html/markup.h"
#include "engine/report/html/sample.h"

namespace ogive::html {

/// The axes and points that the surfaces of several models share.
struct Plane {
  std::vector<Feature> features = {};
  std::vector<Scale> scales = {};
  /// For each feature: its distinct values, rising.
  std::vector<Vector> values = {};
  /// Records that have both features, with the predictions of the model that it was laid out for.
  Sample rows = {};
  std::vector<Dot> dots = {};
  std::vector<Key> legend = {};
  /// For a regression: the values of the target at which the colour changes.
  Vector levels = {};
  /// Says which rows the dots are.
  std::string caption = {};
  /// Whether the other features are too many to mark as missing.
  bool sparse = false;
};

Plane lay_out(const TrainedModel& model, const Sample& sample, std::vector<Feature> features);

/// Log-probabilities, or the targets, with a row for each of `places`. `features` are the plane's,
/// as this model has them. A regression model must be the one that the plane was laid out for.
Vector predict_over(const Plane& plane, const TrainedModel& model,
                    const std::vector<Feature>& features, const Points& places);
/// What became of the other features there. Empty if there are none.
std::string others_caption(const TrainedModel& model, const Plane& plane);

}  // namespace ogive::html
