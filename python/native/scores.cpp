// Predictions from the weights in an estimator's attributes, which its user may change at will.
#include "python/native/scores.h"

#include <algorithm>
#include <numeric>

#include "engine/runtime/executor.h"
#include "kernels/rows.h"
#include "python/native/bindings.h"
#include "python/native/unlocked.h"

namespace ogive::python {
namespace {

// Long enough to hide the cost of a task.
constexpr Index kLabelsPerTask = 1 << 16;
// Picking out a weight costs about as much as copying this many.
constexpr Index kPickCost = 8;

// A few sparse rows need few of a wide model's weights. Gives each stored entry a column of its
// own, in `renumbered`, and returns the weights of those columns.
std::optional<std::vector<double>> pick_weights(nb::handle weights, MatrixView& x,
                                                std::vector<Index>& renumbered) {
  if (x.layout != Layout::sparse_rows || kernels::row_start(x, 0) != 0) return {};
  const Index entries = kernels::row_start(x, x.rows);
  if (entries <= 0 || entries * kPickCost > x.columns) return {};
  const Borrowed held(weights);
  MatrixView all = *held;
  if (all.columns == 1) {
    std::swap(all.rows, all.columns);
    std::swap(all.row_stride, all.column_stride);
  }
  if (all.columns != x.columns) return {};
  MatrixView indices = MatrixView::row_major<double>(nullptr, entries, 1);
  indices.type = x.index_type;
  indices.values = x.indices;
  std::vector<double> picked(all.rows * entries);
  for (Index entry = 0; entry < entries; ++entry) {
    const auto column = static_cast<Index>(kernels::element(indices, entry));
    if (column < 0 || column >= x.columns) return {};
    for (Index k = 0; k < all.rows; ++k) {
      picked[k * entries + entry] = kernels::element(all, k, column);
    }
  }
  renumbered.resize(entries);
  std::iota(renumbered.begin(), renumbered.end(), 0);
  x.indices = renumbered.data();
  x.index_type = Type::int64;
  x.columns = entries;
  return picked;
}

void write_linear(nb::handle weights, nb::handle intercepts, nb::handle features,
                  nb::handle offsets, int kind, nb::handle result, nb::handle labels, int threads) {
  const Borrowed rows(features);
  const Borrowed added(offsets);
  const Borrowed out(result);
  const Borrowed classes(labels);
  MatrixView x = *rows;
  std::vector<Index> renumbered;
  auto picked = pick_weights(weights, x, renumbered);
  Coefficients coefficients = coefficients_in(picked ? nb::none() : weights, intercepts);
  if (picked) coefficients.weights = std::move(*picked);
  PredictOptions options{rows.offsets_or(added), {.threads = threads}};
  const auto output = static_cast<Output>(kind);
  const Index outputs = coefficients.outputs();
  unlocked(options.runtime, [&] {
    if (output == Output::scores) {
      return LinearModel(std::move(coefficients)).predict(x, out.output(x.rows, outputs), options);
    }
    const LogisticModel model(std::move(coefficients));
    if (output == Output::labels) {
      const std::span<Index> positions = positions_in(out, x.rows);
      model.write_class_positions(x, positions, options);
      return look_up_labels(positions, *classes, model.class_count(), options.runtime);
    }
    const OutputView view = out.output(x.rows, model.class_count());
    output == Output::probabilities ? model.write_probabilities(x, view, options)
                                    : model.write_log_probabilities(x, view, options);
  });
}

}  // namespace

std::span<Index> positions_in(const Borrowed& out, Index rows) {
  return {reinterpret_cast<Index*>(out.output(rows, 1).values), static_cast<std::size_t>(rows)};
}

void look_up_labels(std::span<Index> positions, const MatrixView& classes, Index class_count,
                    const RuntimeOptions& runtime) {
  if (classes.absent()) return;
  if (classes.rows != class_count) {
    throw InputError("the classes do not match the rows of the coefficients");
  }
  const auto* const words = static_cast<const Index*>(classes.values);
  const Index stride = classes.row_stride;
  bool same = true;
  for (Index k = 0; k < class_count; ++k) same = same && words[k * stride] == k;
  if (same) return;
  const Index rows = std::ssize(positions);
  const auto replace = [&](Index task) {
    const Index first = task * kLabelsPerTask;
    for (Index& entry : positions.subspan(first, std::min(kLabelsPerTask, rows - first))) {
      entry = words[entry * stride];
    }
  };
  Executor(runtime).for_each((rows + kLabelsPerTask - 1) / kLabelsPerTask,
                             static_cast<double>(rows), replace);
}

void bind_scores(nb::module_& module) {
  module.attr("SCORES") = static_cast<int>(Output::scores);
  module.attr("PROBABILITIES") = static_cast<int>(Output::probabilities);
  module.attr("LOG_PROBABILITIES") = static_cast<int>(Output::log_probabilities);
  module.attr("LABELS") = static_cast<int>(Output::labels);
  const auto optional = nb::arg().none();
  module.def("write_linear", write_linear, nb::arg(), nb::arg(), nb::arg(), optional, nb::arg(),
             nb::arg(), optional, nb::arg());
}

}  // namespace ogive::python
