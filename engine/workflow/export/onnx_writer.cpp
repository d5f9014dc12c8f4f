#include <ogive/errors.h>

#include "engine/io/json.h"
#include "engine/workflow/export/formats.h"
#include "engine/workflow/export/one_versus_rest.h"
#include "engine/workflow/export/onnx_parts.h"

namespace ogive {
namespace {

using onnx::Element;
using onnx::Graph;
using onnx::kRows;
using onnx::Value;

// min(s, 0) - log(1 + exp(-|s|)), which no score overflows.
Value log_sigmoid(Graph& graph, const Value& scores) {
  const Value small = graph.node("Exp", {graph.node("Neg", {graph.node("Abs", {scores})})});
  return graph.node("Sub", {graph.node("Min", {scores, graph.scalar(0)}),
                            graph.node("Log", {graph.node("Add", {small, graph.scalar(1)})})});
}

void add_class_outputs(Graph& graph, const TrainedModel& model, const Value& scores) {
  const Value probabilities = graph.node(
      "Softmax", {model.options.model == kOneVersusRest ? log_sigmoid(graph, scores) : scores});
  const Value best = graph.node("ArgMax", {probabilities}, {{"axis", 1}, {"keepdims", Index{0}}});
  graph.output(graph.gather(graph.strings(model.classes), best, 0),
               {"prediction", Element::string, {kRows}});
  graph.output(probabilities,
               {"probabilities", Element::float64, {kRows, std::ssize(model.classes)}});
}

std::map<std::string, std::string> metadata_of(const TrainedModel& model) {
  std::map<std::string, std::string> metadata = {
      {"model", model.options.model},
      {model.classes.empty() ? "targets" : "classes",
       Json(model.output_names()).dump(-1, ' ', false, Json::error_handler_t::replace)}};
  if (!model.encoder) return metadata;
  const auto& indices = model.encoder->encoding().feature_indices;
  if (indices && !indices->listed.empty()) metadata["indices"] = Json(indices->listed).dump();
  return metadata;
}

}  // namespace

void write_onnx(const TrainedModel& model, const TextSink& sink, Notes& notes) {
  if (model.predictor->columns() == 0) {
    throw InputError("the model has no features, so an ONNX model would have no input");
  }
  Graph graph;
  const onnx::Inputs inputs = add_inputs(graph, model, notes);
  const Value scores = model.predictor->bayes() != nullptr ? bayes_scores(graph, model, inputs)
                                                           : linear_scores(graph, model, inputs);
  if (model.classes.empty()) {
    graph.output(scores, {"prediction", Element::float64, {kRows, model.predictor->outputs()}});
  } else {
    add_class_outputs(graph, model, scores);
  }
  sink(graph.model(metadata_of(model)));
}

}  // namespace ogive
