// The stages of an exported graph: columns in, then scores, which are rows x outputs.
#pragma once

#include <ogive/trained_model.h>

#include "engine/workflow/export/onnx_graph.h"

namespace ogive::onnx {

struct InputColumn {
  TermBlock block;
  /// Null where one input holds all of the features.
  const ColumnEncoding* encoding = nullptr;
  /// Numbers, rows x 1; or, for a category, int64 positions among its levels, where `block.levels`
  /// is a missing cell and one more is an unseen level.
  Value value = {};
};

struct Inputs {
  std::vector<InputColumn> columns = {};
  std::vector<Value> offsets = {};
};

/// Declares the graph's inputs. Throws `InputError` for a column of words.
Inputs add_inputs(Graph& graph, const TrainedModel& model, Notes& notes);

/// With two classes, the first one's score is 0.
Value linear_scores(Graph& graph, const TrainedModel& model, const Inputs& inputs);

/// Throws `InputError` for a distribution other than Gaussian, categorical and Bernoulli.
Value bayes_scores(Graph& graph, const TrainedModel& model, const Inputs& inputs);

/// `x` has only the Gaussian columns.
Value gaussian_scores(Graph& graph, const ClassParameters& parameters, const Value& x);

}  // namespace ogive::onnx
