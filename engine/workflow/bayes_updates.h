// Adding rows to a trained Bayes model. Both throw `OptionError` for another family.
#pragma once

#include <ogive/trained_model.h>

namespace ogive {

/// `rows` were encoded for `model`, with their labels.
TrainedModel updated(const TrainedModel& model, const EncodedTable& rows,
                     const RuntimeOptions& runtime = {});

/// Throws `InputError` unless the classes, and what the terms mean, are the same in both.
TrainedModel merged(const TrainedModel& first, const TrainedModel& second);

}  // namespace ogive
