// A regression's inference, for reports. Each is empty where the model has none.
#pragma once

#include <ogive/trained_model.h>

#include <nlohmann/json_fwd.hpp>

#include "engine/report/text_grid.h"

namespace ogive {

/// Which errors they are, or why there are none.
Facts inference_facts(const TrainedModel& model);
/// One for each class or target, with the intercept and then these terms.
std::vector<Grid> estimate_grids(const TrainedModel& model, const std::vector<Index>& terms);
/// The same with every term.
std::vector<Grid> estimate_grids(const TrainedModel& model);
Grid goodness_grid(const TrainedModel& model);
Grid tests_grid(const TrainedModel& model);

/// Adds "standard_errors", "inference" and "diagnosis".
void add_inference_json(const TrainedModel& model, nlohmann::ordered_json& json);

/// Of the model's intervals.
double level_of(const TrainedModel& model);
/// What a row of the coefficients stands for. `centred` scores have had their mean taken off.
std::string output_title(const TrainedModel& model, Index output, bool centred);
/// The position of the class whose weights are zero, among three or more.
std::optional<Index> reference_class(const TrainedModel& model);
/// Whether exponentials of the estimates are ratios of odds.
bool has_odds_ratios(const TrainedModel& model);

}  // namespace ogive
