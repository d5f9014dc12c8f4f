// Turns the Bayes options that name columns and classes into those that count them.
#pragma once

#include <ogive/train.h>

#include "engine/runtime/peers.h"

namespace ogive {

/// Throws `OptionError` at a name that the data lacks, and `InputError` if a joint table would be
/// over columns that are not discrete.
BayesOptions bayes_options_for(const TrainingData& data, const ModelOptions& model,
                               const Peers& peers);

/// The numeric columns that are to be categorical, and so must be encoded again, as levels.
std::vector<std::string> categorical_numbers(const Encoder& encoder, const ModelOptions& model);

/// What the model mended, with the names of the columns and classes.
Notes bayes_notes(const BayesModel& model, const TrainingData& data);

}  // namespace ogive
