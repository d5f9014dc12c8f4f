// A Bayes model's "parameters" in the model file: its state.
#pragma once

#include <ogive/bayes.h>

#include "engine/io/json.h"

namespace ogive {

Json save_bayes_state(const BayesState& state);
/// Throws `InputError`, or lets nlohmann's errors pass. `BayesModel` checks the rest.
BayesState load_bayes_state(const Json& parameters);

}  // namespace ogive
