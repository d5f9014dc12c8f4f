// What must be known of the data before its statistics can be laid out.
#pragma once

#include "engine/models/bayes/batches.h"

namespace ogive::bayes {

/// Throws `OptionError`, naming the option, unless the options suit each other and the columns.
void check_options(const BayesOptions& options, Index columns);

/// Throws `InputError` unless the layout could have come from the options.
void check_layout(const BayesState& state);

inline bool has_full_covariance(const BayesOptions& options) {
  return options.family == BayesFamily::gaussian && options.covariance == Covariance::full;
}

/// `automatic` if the options leave the column to the data.
Distribution asked_distribution(const BayesOptions& options, Index column);

/// The layout that the data needs: the distribution of each automatic column, the levels of each
/// categorical one, and a joint table's combinations. It reads no more than it must, and keeps
/// what `state.layout` has already settled.
BayesLayout survey(const BayesState& state, const Dataset& data);

}  // namespace ogive::bayes
