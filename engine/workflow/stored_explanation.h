// The names under which inference is stored. Changing one needs a new model file version.
#pragma once

#include <ogive/inference.h>

#include "engine/workflow/json_fields.h"

namespace ogive {

void for_each_field(Goodness& goodness, const auto& visit) {
  visit("deviance", goodness.deviance);
  visit("null_deviance", goodness.null_deviance);
  visit("log_likelihood", goodness.log_likelihood);
  visit("aic", goodness.aic);
  visit("bic", goodness.bic);
  visit("r_squared", goodness.r_squared);
  visit("adjusted_r_squared", goodness.adjusted_r_squared);
  visit("residual_sd", goodness.residual_sd);
}

void for_each_field(JointTest& test, const auto& visit) {
  visit("first", test.first);
  visit("count", test.count);
  visit("output", test.output);
  visit("kind", test.kind);
  visit("statistic", test.statistic);
  visit("degrees_of_freedom", test.degrees_of_freedom);
  visit("p_value", test.p_value);
}

}  // namespace ogive
