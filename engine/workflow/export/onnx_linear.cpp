// Linear scores as plain products of doubles: ONNX's LinearClassifier would round to float32.
#include "engine/workflow/export/onnx_parts.h"

namespace ogive::onnx {
namespace {

constexpr Index kNoTerm = -1;

class Scores {
 public:
  Scores(Graph& graph, const TrainedModel& model)
      : graph_(graph),
        coefficients_(*model.predictor->coefficients()),
        outputs_(model.predictor->outputs()) {
    std::vector<double> intercepts = coefficients_.intercepts;
    intercepts.insert(intercepts.begin(), unscored(), 0);
    total_ = graph.constant(intercepts, {outputs_});
  }

  void add_product(const Value& matrix, const std::vector<Index>& terms) {
    add(graph_.node("MatMul", {matrix, weights_of(terms)}));
  }

  // A look-up, rather than a product with a column for each level.
  void add_category(const InputColumn& column, Form form) {
    std::vector<Index> terms(column.block.levels + 2, kNoTerm);
    const Index first_level = form == Form::baseline ? 1 : 0;
    for (Index at = 0; at < column.block.count; ++at) {
      terms[first_level + at] = column.block.first + at;
    }
    add(graph_.gather(weights_of(terms), column.value, 0));
  }

  void add_offsets(const std::vector<Value>& offsets) {
    const Value matrix = graph_.node("Concat", offsets, {{"axis", 1}});
    add(graph_.node("Pad", {matrix, graph_.integers({0, unscored(), 0, 0})}));
  }

  [[nodiscard]] const Value& total() const { return total_; }

 private:
  [[nodiscard]] Index unscored() const { return outputs_ - coefficients_.outputs(); }
  void add(const Value& part) { total_ = graph_.node("Add", {part, total_}); }

  // A row for each of `terms`, and a column for each output.
  Value weights_of(const std::vector<Index>& terms) {
    const Index width = coefficients_.columns();
    std::vector<double> table;
    for (const Index term : terms) {
      table.insert(table.end(), unscored(), 0);
      for (Index k = 0; k < coefficients_.outputs(); ++k) {
        table.push_back(term == kNoTerm ? 0 : coefficients_.weights[k * width + term]);
      }
    }
    return graph_.constant(table, {std::ssize(terms), outputs_});
  }

  Graph& graph_;
  const Coefficients& coefficients_;
  Index outputs_;
  Value total_;
};

}  // namespace

Value linear_scores(Graph& graph, const TrainedModel& model, const Inputs& inputs) {
  Scores scores(graph, model);
  std::vector<Value> numbers;
  std::vector<double> means;
  std::vector<Index> terms;
  std::vector<Index> missing_terms;
  for (const InputColumn& column : inputs.columns) {
    if (column.encoding == nullptr) {
      for (Index term = 0; term < column.block.count; ++term) terms.push_back(term);
      scores.add_product(column.value, terms);
    } else if (column.block.kind == ColumnKind::category) {
      scores.add_category(column, model.encoder->encoding().form);
    } else {
      numbers.push_back(column.value);
      means.push_back(column.encoding->mean);
      terms.push_back(column.block.first);
      missing_terms.push_back(column.block.count > 1 ? column.block.first + 1 : kNoTerm);
    }
  }
  if (!numbers.empty()) {
    const Value x = graph.node("Concat", numbers, {{"axis", 1}});
    const Value missing = graph.node("IsNaN", {x});
    const Value mean = graph.constant(means, {std::ssize(means)});
    scores.add_product(graph.node("Where", {missing, mean, x}), terms);
    scores.add_product(graph.cast(missing, Element::float64), missing_terms);
  }
  if (!inputs.offsets.empty()) scores.add_offsets(inputs.offsets);
  return scores.total();
}

}  // namespace ogive::onnx
