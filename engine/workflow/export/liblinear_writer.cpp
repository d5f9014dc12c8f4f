// LIBLINEAR's model file: a header, then a line for each feature index from 1, and one for the
// bias. With two classes, the weights score the one that the `label` line lists first.
#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/io/parallel_text.h"
#include "engine/table/numbers.h"
#include "engine/table/wording.h"
#include "engine/workflow/export/formats.h"

namespace ogive {
namespace {

// The file has a line for every index up to the largest, and LIBLINEAR loads 2 GiB for these.
constexpr Index kLargestIndex = Index{1} << 28;

[[noreturn]] void refuse(std::string_view what, std::string_view advice = "use --to onnx") {
  throw InputError(fmt::format("a LIBLINEAR model cannot hold {}; {}", what, advice));
}

int label_of(const std::string& name) {
  const double value = plain_number(name).value_or(NAN);
  if (value != std::floor(value) || std::abs(value) > std::numeric_limits<int>::max()) {
    refuse(fmt::format("the class {}, since its labels are 32-bit integers", in_quotes(name)),
           "train with such labels, or use --to onnx");
  }
  return static_cast<int>(value);
}

// The index of each of the model's columns.
FeatureIndices indices_of(const TrainedModel& model, Notes& notes) {
  FeatureIndices in_order{.count = model.predictor->columns()};
  if (!model.encoder) return in_order;
  const Encoding& encoding = model.encoder->encoding();
  if (encoding.feature_indices && encoding.feature_indices->hash_bits > 0) {
    refuse("hashed indices", "train without --hash-bits");
  }
  if (encoding.feature_indices) return *encoding.feature_indices;
  if (!encoding.offsets.empty()) refuse("offsets");
  for (const TermBlock& block : model.encoder->blocks()) {
    const ColumnEncoding& column = encoding.columns[block.source];
    const std::string name = in_quotes(column.name);
    if (column.kind == ColumnKind::words) refuse("the words of column " + name, "leave it out");
    if (column.kind == ColumnKind::category) refuse("the levels of column " + name);
    if (column.has_missing) refuse("what to do with the missing cells of column " + name);
    if (!column.date_format.empty()) notes.push_back(name + " counts days from 1970");
  }
  notes.push_back("the indices, from 1, stand for " + quoted_list(model.term_names()));
  return in_order;
}

}  // namespace

void write_liblinear(const TrainedModel& model, const TextSink& sink, Notes& notes) {
  if (model.options.model != "logistic") {
    refuse(fmt::format("this {} model, only a logistic one of two classes", model.options.model));
  }
  if (model.classes.size() != 2) {
    refuse(fmt::format("a softmax over {} classes, since its own are one-versus-rest",
                       model.classes.size()));
  }
  const int first = label_of(model.classes[0]);
  const int second = label_of(model.classes[1]);
  if (first == second) refuse("two classes that are the same number");
  const Coefficients& coefficients = *model.predictor->coefficients();
  const FeatureIndices indices = indices_of(model, notes);
  const Index largest = indices.count > 0 ? indices.of_column(indices.count - 1) : 0;
  if (indices.count > 0 && indices.of_column(0) < 1 && coefficients.weights[0] != 0) {
    refuse("a weight for index 0, since its indices start at 1");
  }
  if (largest > kLargestIndex) {
    refuse(fmt::format("index {}: the limit is {}", largest, kLargestIndex));
  }

  const bool biased = coefficients.intercepts[0] != 0;
  if (!sink(fmt::format("solver_type {}\nnr_class 2\nlabel {} {}\nnr_feature {}\nbias {}\nw\n",
                        model.options.prior == PriorKind::laplace ? "L1R_LR" : "L2R_LR", second,
                        first, largest, biased ? 1 : -1))) {
    return;
  }
  const auto weight_of = [&](Index index) {
    if (index > largest) return coefficients.intercepts[0];
    if (indices.listed.empty()) return coefficients.weights[index - indices.first];
    const auto found = std::ranges::lower_bound(indices.listed, index);
    return *found == index ? coefficients.weights[found - indices.listed.begin()] : 0;
  };
  const auto append = [&](Index line, std::string& text) {
    append_number(text, weight_of(line + 1));
    text += " \n";
  };
  write_in_parallel(sink, largest + (biased ? 1 : 0), 1, append, Executor());
}

}  // namespace ogive
