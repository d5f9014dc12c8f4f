// The categorical distribution over a run of outcomes, which class priors, categorical columns,
// word counts and joint tables all are:
//
//   p_i = count_i exp(coordinate_i) / sum_j count_j exp(coordinate_j)
#pragma once

#include "engine/runtime/buffer.h"

namespace ogive::bayes {

/// Writes log p. Empty `coordinates` mean zeros, and all outcomes are equal if none has a count.
void log_shares(ConstSpan counts, ConstSpan coordinates, Span log_probabilities);

/// sum_i count_i log p_i, over the outcomes that are possible. Adds `sign` times its gradient
/// to `gradient`, unless that is empty.
double shares_log_likelihood(ConstSpan counts, ConstSpan log_probabilities, double sign,
                             Span gradient);

}  // namespace ogive::bayes
