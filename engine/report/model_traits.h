// What reports say about a model of any family.
#pragma once

#include <ogive/trained_model.h>

#include <optional>
#include <string>
#include <vector>

namespace ogive {

std::string assumptions_of(const TrainedModel& model);
/// Parameters that change predictions: a category's levels count as one fewer, and so do classes.
double free_parameters(const TrainedModel& model);
std::string boundary_of(const TrainedModel& model);
/// Whole, with commas, or in scientific notation where that is huge.
std::string count_text(double count);

struct NamedWeights {
  Coefficients coefficients;
  std::vector<std::string> terms;
};

/// Where the boundary is linear. A Bayes model's categorical column has a term for each level.
std::optional<NamedWeights> named_weights(const TrainedModel& model);

/// The model's terms, with each categorical one of a Bayes model replaced by its levels.
std::vector<std::string> level_terms(const TrainedModel& model, const std::vector<Index>& columns);

}  // namespace ogive
