// An earlier model's weights, laid out for new data.
#pragma once

#include <ogive/train.h>

namespace ogive {

/// Whether two spellings are equal, or are the same number, as "+1" and "1.0" are.
bool same_class(const std::string& first, const std::string& second);

/// Terms are matched by name, or by position for a model that was fitted on an array. New terms
/// start at 0. Throws `InputError` if the classes differ or no term matches.
Coefficients starting_weights(const TrainedModel& earlier, const TrainingData& data, Notes& notes);

}  // namespace ogive
