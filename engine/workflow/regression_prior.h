// Between a regression's prior and the options that describe it.
#pragma once

#include <ogive/train.h>

#include <string>

namespace ogive {

/// Fills in `prior` and `l1_ratio`. Throws `OptionError`.
ModelOptions settle_prior(const TrainOptions& options, PriorKind usual);

/// The C that was asked for, as `c` or as `kappa`.
std::optional<double> given_c(const ModelOptions& options);

/// From settled options, and back.
Prior prior_of(const ModelOptions& options);
void record_prior(const Prior& prior, ModelOptions& options);

std::string describe_regression_prior(const ModelOptions& options);

}  // namespace ogive
