// Turns options that name columns and classes into those that count them, and back.
#pragma once

#include <ogive/train.h>

namespace ogive {

/// Both throw an `OptionError` that names `option`. `name` is one of `terms`, a column, or "*".
Index find_class(std::string_view option, const std::string& name,
                 const std::vector<std::string>& classes);
TermBlock find_terms(std::string_view option, const std::string& name, const Encoder& encoder,
                     const std::vector<std::string>& terms);

/// `model` is settled. Throws `OptionError` at a name that the data lacks, and adds to `notes`.
FitOptions fit_options_for(const TrainingData& data, const ModelOptions& model,
                           const std::optional<TrainedModel>& warm_start, Notes& notes,
                           StandardErrors usual_errors = StandardErrors::none);

/// For a fit on an array, whose columns are named from 1.
ModelOptions named_options(const FitOptions& fit, const Prior& usual,
                           const std::vector<std::string>& classes);

}  // namespace ogive
