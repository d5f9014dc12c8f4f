// LIBLINEAR's model of K classes: p[k] = sigmoid(score[k]) / sum over j of sigmoid(score[j]).
#pragma once

#include "engine/workflow/family.h"

namespace ogive {

inline constexpr std::string_view kOneVersusRest = "one-versus-rest";

std::shared_ptr<const Predictor> one_versus_rest(Coefficients coefficients);

/// Its models are read, used and saved, but never trained.
const Family& one_versus_rest_family();

}  // namespace ogive
