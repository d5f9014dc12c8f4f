// log P(class) + log P(x | class), as a sum over the distributions that the model's columns have.
#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "engine/table/wording.h"
#include "engine/workflow/export/onnx_parts.h"

namespace ogive::onnx {
namespace {

void check_distributions(const TrainedModel& model) {
  const BayesState& state = model.predictor->bayes()->state();
  if (state.options.family == BayesFamily::joint) {
    throw InputError("the ONNX export does not hold a joint table; use naive-bayes or logistic");
  }
  for (Index column = 0; column < state.layout.columns(); ++column) {
    const Distribution used = state.layout.distributions[column];
    if (used == Distribution::gaussian || used == Distribution::categorical ||
        used == Distribution::bernoulli) {
      continue;
    }
    throw InputError(fmt::format(
        "the ONNX export holds Gaussian, categorical and Bernoulli columns, but {} is {}",
        in_quotes(model.term_names()[column]), name_of(used)));
  }
}

// The matrix that the encoder gives a Bayes model: a category is its position, or NaN.
Value codes_of(Graph& graph, const Inputs& inputs) {
  std::vector<Value> columns;
  for (const InputColumn& column : inputs.columns) {
    columns.push_back(column.value);
    if (column.block.kind != ColumnKind::category) continue;
    std::vector<double> codes(column.block.levels + 2, NAN);
    std::iota(codes.begin(), codes.end() - 2, 0);
    columns.back() = graph.gather(graph.constant(codes, {std::ssize(codes), 1}), column.value, 0);
  }
  return graph.node("Concat", columns, {{"axis", 1}});
}

// Column j of `x` takes the values 0 to `levels[j] - 1`, and any other says nothing. `logarithms`
// has a row for each class, and a column for each level of each column in turn.
Value discrete_scores(Graph& graph, const Value& x, const std::vector<double>& levels,
                      const std::vector<double>& logarithms, Index classes) {
  const Index outcomes = std::ssize(logarithms) / classes;
  std::vector<double> table((outcomes + 1) * classes);
  for (Index outcome = 0; outcome < outcomes; ++outcome) {
    const std::span row(&table[outcome * classes], classes);
    for (Index k = 0; k < classes; ++k) row[k] = logarithms[k * outcomes + outcome];
    // A value that no class can have counts as missing.
    if (std::isinf(std::ranges::max(row))) std::ranges::fill(row, 0);
  }
  std::vector<double> starts(levels.size());
  std::exclusive_scan(levels.begin(), levels.end(), starts.begin(), 0.0);

  const Shape shape = {std::ssize(levels)};
  const Value in_range =
      graph.node("And", {graph.node("Greater", {x, graph.scalar(-1)}),
                         graph.node("Less", {x, graph.constant(levels, shape)})});
  const Value safe = graph.node("Where", {in_range, x, graph.scalar(0.5)});
  const Value whole = graph.cast(graph.cast(safe, Element::int64), Element::float64);
  const Value outcome =
      graph.node("Where", {graph.node("Equal", {whole, safe}),
                           graph.node("Add", {safe, graph.constant(starts, shape)}),
                           graph.scalar(static_cast<double>(outcomes))});
  const Value rows = graph.constant(table, {outcomes + 1, classes});
  return graph.sum(graph.gather(rows, graph.cast(outcome, Element::int64), 0), 1);
}

Value bernoulli_scores(Graph& graph, const BayesModel& model, const ClassParameters& parameters,
                       Value x) {
  if (const std::optional<double> threshold = model.state().options.binarize) {
    const Value above = graph.node("Greater", {x, graph.scalar(*threshold)});
    x = graph.node("Where", {graph.node("IsNaN", {x}), x, graph.cast(above, Element::float64)});
  }
  std::vector<double> logarithms;
  for (const double of_one : parameters.log_probabilities) {
    logarithms.insert(logarithms.end(), {std::log(std::abs(std::expm1(of_one))), of_one});
  }
  return discrete_scores(graph, x, std::vector<double>(parameters.width, 2), logarithms,
                         model.class_count());
}

}  // namespace

Value bayes_scores(Graph& graph, const TrainedModel& model, const Inputs& inputs) {
  check_distributions(model);
  const BayesModel& bayes = *model.predictor->bayes();
  std::vector<double> logarithms = bayes.class_priors();
  for (double& prior : logarithms) prior = std::log(prior);
  const Value priors = graph.constant(logarithms, {bayes.class_count()});
  const Value codes = codes_of(graph, inputs);
  Value total = priors;
  const auto add = [&](Distribution distribution, const auto& scores) {
    const ClassParameters parameters = bayes.parameters(distribution);
    if (parameters.columns.empty()) return;
    const Value x = graph.gather(codes, graph.integers(parameters.columns), 1);
    total = graph.node("Add", {scores(parameters, x), total});
  };
  add(Distribution::gaussian, [&](const ClassParameters& parameters, const Value& x) {
    return gaussian_scores(graph, parameters, x);
  });
  add(Distribution::bernoulli, [&](const ClassParameters& parameters, const Value& x) {
    return bernoulli_scores(graph, bayes, parameters, x);
  });
  add(Distribution::categorical, [&](const ClassParameters& parameters, const Value& x) {
    std::vector<double> levels;
    for (const Index column : parameters.columns) {
      levels.push_back(static_cast<double>(bayes.state().layout.levels[column]));
    }
    return discrete_scores(graph, x, levels, parameters.log_probabilities, bayes.class_count());
  });
  // A row that no class can have gets the class priors.
  const Value best = graph.node("ReduceMax", {total}, {{"axes", std::vector<Index>{1}}});
  const Value possible =
      graph.node("Greater", {best, graph.scalar(std::numeric_limits<double>::lowest())});
  return graph.node("Where", {possible, total, priors});
}

}  // namespace ogive::onnx
