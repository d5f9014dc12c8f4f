// The sections that the text and HTML reports share.
#pragma once

#include <ogive/report.h>

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <utility>
#include <vector>

#include "engine/report/text_grid.h"

namespace ogive {

/// The family, its form and its prior; how the fit ended; and the notes.
Facts training_facts(const Training& training, const std::optional<Evaluation>& test);
Facts evaluation_facts(const TrainedModel& model, const Notes& notes);
/// The notes, and the models that were skipped.
Facts comparison_facts(const ModelComparison& comparison);

/// Empty, or begins with a blank line. A `whole` one lists every term that has an error.
std::string coefficients_section(const TrainedModel& model, bool whole);

/// These three do nothing for a regression.
Facts bayes_facts(const TrainedModel& model);
Grid bayes_section(const TrainedModel& model);
void add_bayes_json(const TrainedModel& model, nlohmann::ordered_json& json);

using NamedMetrics = std::vector<std::pair<std::string, Metrics>>;
/// Those of the training rows and of the test rows, where they are known.
NamedMetrics known_metrics(const TrainedModel& model, const std::optional<Evaluation>& test);
/// A row for each.
Grid metrics_section(const TrainedModel& model, const NamedMetrics& sets);
Grid confusion_section(const TrainedModel& model, const Metrics& metrics);

Grid held_out_section(const Training& training);
Grid path_section(const Training& training, const std::optional<Evaluation>& test);

Grid comparison_section(const SolverComparison& comparison);
Grid comparison_section(const ModelComparison& comparison);
/// "auto (newton)", or "gradient, step 0.1".
std::string name_of(const SolverRun& run);

/// Not counting intercepts.
Index nonzero_weights(const TrainedModel& model);
Index rows_of(const Metrics& metrics);
/// The figure that cross-validation and the path compare, and its name.
double loss_of(const Metrics& metrics);
std::string loss_name(const TrainedModel& model);

}  // namespace ogive
