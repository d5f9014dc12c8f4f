// A family of models is one file that defines a `Family`, and one line in the table in family.cpp.
#pragma once

#include <ogive/train.h>

#include <nlohmann/json_fwd.hpp>
#include <string_view>
#include <vector>

namespace ogive {

struct Family {
  std::string_view name = {};
  bool classifies = false;
  /// The names, among `ModelOptions` and `TuningOptions`, of those that it uses.
  std::vector<std::string_view> options = {};

  /// Checks the options and fills in their defaults, apart from those that depend on the data.
  ModelOptions (*settle)(const TrainOptions& options) = nullptr;
  /// How it wants tables encoded, given settled options.
  Form (*form)(const ModelOptions& options) = nullptr;
  /// Sets the options, predictor and summary of each model that it returns; `train` adds the rest.
  Training (*fit)(const TrainingData& data, const TrainOptions& options) = nullptr;
  std::string (*describe_prior)(const ModelOptions& options) = nullptr;

  /// The model file's "parameters". `load` throws `InputError`, or lets nlohmann's errors pass.
  nlohmann::ordered_json (*save)(const Predictor& predictor) = nullptr;
  std::shared_ptr<const Predictor> (*load)(const nlohmann::ordered_json& parameters) = nullptr;
};

/// Throws `OptionError`.
const Family& find_family(std::string_view name);

/// The same, with no standard errors unless they ask for some.
TrainOptions without_usual_errors(TrainOptions options);

/// `train`, less the models' encoder and metrics. The options have been validated.
Training fit_family(const TrainingData& data, const TrainOptions& options);

}  // namespace ogive
