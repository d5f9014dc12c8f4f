// log p = sum_i log W_ii - |W (x - mean)|^2 / 2, less what all classes share. Tensors here are
// classes x rows x columns; a shared W has one class, and is broadcast.
#include <cmath>

#include "engine/workflow/export/onnx_parts.h"

namespace ogive::onnx {
namespace {

struct Gaps {
  Index classes;
  Index width;
  Value missing;  ///< rows x columns.
  Value values;   ///< x - mean, and 0 where x is missing.
};

// Each of these two returns -2 log p, as classes x rows.
Value diagonal_deviance(Graph& graph, const ClassParameters& parameters, const Gaps& gaps) {
  std::vector<double> scales;
  std::vector<double> logarithms;
  for (const double variance : parameters.variances) {
    scales.push_back(variance > 0 ? 1 / std::sqrt(variance) : 0);
    logarithms.push_back(variance > 0 ? std::log(variance) : 0);
  }
  const Shape shape = {gaps.classes, 1, gaps.width};
  const Value white = graph.node("Mul", {gaps.values, graph.constant(scales, shape)});
  const Value volumes =
      graph.node("Where", {gaps.missing, graph.scalar(0), graph.constant(logarithms, shape)});
  return graph.node("Add", {graph.sum_of_squares(white, 2), graph.sum(volumes, 2)});
}

// A Loop's body starts with its counter and its condition. Returns the counter.
Value start_loop(Graph& body) {
  Value counter = body.input({"", Element::int64, {}});
  body.output(body.input({"", Element::boolean, {}}), {"", Element::boolean, {}});
  return counter;
}

// Runs `body` once for each element of `list`.
std::vector<Value> loop(Graph& graph, const Value& list, const Graph& body,
                        std::vector<Value> state, Index outputs) {
  state.insert(state.begin(), {graph.node("Size", {list}), ""});
  return graph.node("Loop", state, {{"body", body}}, outputs);
}

Value positions_of_nonzeros(Graph& graph, const Value& flags) {
  return graph.reshape(graph.node("NonZero", {graph.cast(flags, Element::boolean)}), {kAny});
}

// One step of modified Gram-Schmidt: takes direction j out of all directions and the residual, and
// adds its length to the volume.
Graph projection_step(const Graph& outer) {
  Graph body = outer.body();
  const Value j = start_loop(body);
  const Declaration state{"", Element::float64, {kAny, kAny, kAny}};
  const Value directions = body.input(state);
  const Value residual = body.input(state);
  const Value log_volume = body.input(state);
  const Value direction = body.with_axis(body.gather(directions, j, 1), 1);
  const Value square = body.sum_of_squares(direction, 2, /*keep=*/true);
  for (const Value& vectors : {directions, residual}) {
    const Value product = body.sum(body.node("Mul", {vectors, direction}), 2, /*keep=*/true);
    const Value part = body.node("Mul", {body.node("Div", {product, square}), direction});
    body.output(body.node("Sub", {vectors, part}), state);
  }
  body.output(body.node("Add", {log_volume, body.node("Log", {square})}), state);
  return body;
}

// Integrating over the missing values removes from W (x - mean) its part in the span of their
// columns of W, and divides the density by the volume that those columns span. Only the rows with
// a missing value go through this loop. `missing` is 0 or 1, and `columns` is W transposed.
Value marginal_distances(Graph& graph, const Value& missing, const Value& columns,
                         const Value& white, Index classes) {
  const Value rows = positions_of_nonzeros(graph, graph.sum(missing, 1));
  Graph body = graph.body();
  const Value row = body.gather(rows, start_loop(body), 0);
  const Value absent = positions_of_nonzeros(body, body.gather(missing, row, 0));
  const std::vector<Value> left =
      loop(body, absent, projection_step(body),
           {body.gather(columns, absent, 1), body.with_axis(body.gather(white, row, 1), 1),
            body.constant(std::vector<double>(classes), {classes, 1, 1})},
           3);
  const Value distance = body.node("Add", {body.sum_of_squares(left[1], 2, true), left[2]});
  body.output(body.reshape(distance, {classes}), {"", Element::float64, {classes}});

  const Value complete = graph.node("Transpose", {graph.sum_of_squares(white, 2)});
  const Value all = graph.node(
      "ScatterND", {complete, graph.with_axis(rows, 1), loop(graph, rows, body, {}, 1)[0]});
  return graph.node("Transpose", {all});
}

Value full_deviance(Graph& graph, const ClassParameters& parameters, const Gaps& gaps) {
  const Index width = gaps.width;
  const Index groups = std::ssize(parameters.whitenings) / (width * width);
  std::vector<double> transposed(parameters.whitenings.size());
  std::vector<double> log_determinants(groups);
  std::vector<double> used(width);
  for (Index group = 0; group < groups; ++group) {
    const Index first = group * width * width;
    const double* whitening = &parameters.whitenings[first];
    for (Index i = 0; i < width; ++i) {
      for (Index j = 0; j <= i; ++j) transposed[first + j * width + i] = whitening[i * width + j];
      used[i] = whitening[i * width + i] > 0 ? 1 : 0;
      if (used[i] != 0) log_determinants[group] -= 2 * std::log(whitening[i * width + i]);
    }
  }
  const Value columns = graph.constant(transposed, {groups, width, width});
  const Value white = graph.node("MatMul", {gaps.values, columns});
  const Value missing = graph.node(
      "Mul", {graph.cast(gaps.missing, Element::float64), graph.constant(used, {width})});
  return graph.node("Add", {marginal_distances(graph, missing, columns, white, gaps.classes),
                            graph.constant(log_determinants, {groups, 1})});
}

}  // namespace

Value gaussian_scores(Graph& graph, const ClassParameters& parameters, const Value& x) {
  Gaps gaps{std::ssize(parameters.means) / parameters.width,
            parameters.width,
            graph.node("IsNaN", {x}),
            {}};
  const Value means = graph.constant(parameters.means, {gaps.classes, 1, gaps.width});
  gaps.values = graph.node("Where", {gaps.missing, graph.scalar(0), graph.node("Sub", {x, means})});
  const Value deviance = parameters.whitenings.empty() ? diagonal_deviance(graph, parameters, gaps)
                                                       : full_deviance(graph, parameters, gaps);
  return graph.node("Mul", {graph.node("Transpose", {deviance}), graph.scalar(-0.5)});
}

}  // namespace ogive::onnx
