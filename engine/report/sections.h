// The sections that text reports are made of. Each is empty, or begins with a blank line.
#pragma once

#include <ogive/report.h>

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <utility>
#include <vector>

namespace ogive {

std::string coefficients_section(const TrainedModel& model);

/// These three do nothing for a regression. The lines go under the report's heading.
std::string bayes_lines(const TrainedModel& model);
std::string bayes_section(const TrainedModel& model);
void add_bayes_json(const TrainedModel& model, nlohmann::ordered_json& json);

/// A row for each named set of metrics.
std::string metrics_section(const TrainedModel& model,
                            const std::vector<std::pair<std::string, Metrics>>& sets);
std::string confusion_section(const TrainedModel& model, const Metrics& metrics);

std::string held_out_section(const Training& training);
std::string path_section(const Training& training, const std::optional<Evaluation>& test);

/// Not counting intercepts.
Index nonzero_weights(const TrainedModel& model);
Index rows_of(const Metrics& metrics);

}  // namespace ogive
