// The parts of a page that are more than a table. Each returns markup, or nothing to leave it out.
#pragma once

#include <ogive/report.h>

#include "engine/report/html/plane.h"

namespace ogive::html {

struct NamedSample {
  std::string name;
  Sample sample;
};

/// ROC, precision-recall and calibration figures: for each class, or for each of several models.
std::string class_figures(const TrainedModel& model, const Sample& sample,
                          const Executor& executor);
std::string class_figures(const Texts& classes, const std::vector<NamedSample>& models,
                          const Executor& executor);
std::string confusion_figure(const TrainedModel& model, const ClassificationMetrics& metrics,
                             bool estimated);
/// Galleries, for the first few targets.
std::string residual_galleries(const TrainedModel& model, const Sample& sample);

/// An SVG of the model's predictions over the plane. `effort` is as in `take_sample`.
std::string surface_of(const TrainedModel& model, const Plane& plane, double effort = 1);
/// What the lines and shades mean.
std::string surface_caption(const TrainedModel& model, const Plane& plane);

/// A census without terms leaves the bars in the data's units.
std::string coefficient_tables(const TrainedModel& model, const Census& census);
/// For each slot: 1 for an indicator or a word count, and otherwise its standard deviation.
Vector effect_units(const TrainedModel& model, const Census& census, Index slots);

std::string convergence_gallery(const TrainedModel& model);
std::string convergence_gallery(const SolverComparison& comparison);
std::string path_gallery(const Training& training, const std::optional<Evaluation>& test,
                         const Census& census);

}  // namespace ogive::html
