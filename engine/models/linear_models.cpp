#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/linear_models.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/models/prediction.h"
#include "engine/objectives/regression/problem.h"
#include "kernels/row_losses.h"

namespace ogive {
namespace {

using kernels::Block;
using kernels::kBlockStride;

void check(const Coefficients& coefficients) {
  if (coefficients.intercepts.empty() ||
      coefficients.weights.size() % coefficients.intercepts.size() != 0) {
    throw InputError(fmt::format("a model cannot have {} weights and {} intercepts",
                                 coefficients.weights.size(), coefficients.intercepts.size()));
  }
  for (const auto* values : {&coefficients.weights, &coefficients.intercepts}) {
    if (!std::all_of(values->begin(), values->end(),
                     [](double value) { return std::isfinite(value); })) {
      throw InputError("a model's weights and intercepts must be finite");
    }
  }
}

void for_each_block(const Coefficients& coefficients, const MatrixView& x,
                    const PredictOptions& options, const kernels::BlockFunction& use) {
  kernels::Terms terms{coefficients.outputs(), coefficients.columns()};
  check_features(x, terms.columns);
  check_offsets(options.offsets, terms.outputs);
  const Executor executor(options.runtime);
  const Dataset data({.features = x, .offsets = options.offsets}, executor.alone());
  // Sparse rows read a column's weights faster side by side, if there are enough to pay for that.
  terms.by_column = x.is_sparse() && terms.outputs > 1 && data.shape().entries > 2 * terms.columns;
  Buffer<double> by_column(terms.by_column ? coefficients.weights.size() : 0);
  for (Index column = 0; column < terms.columns && terms.by_column; ++column) {
    for (Index k = 0; k < terms.outputs; ++k) {
      by_column[terms.at(k, column)] = coefficients.weights[k * terms.columns + column];
    }
  }
  const double cost =
      (3 + data.shape().entries_per_row() * 0.3) * static_cast<double>(terms.outputs);
  data.for_each(cost, [&](const Shard& shard) {
    const kernels::Sweep job{
        .features = shard.features,
        .scores = terms,
        .weights = terms.by_column ? by_column.data() : coefficients.weights.data(),
        .intercepts = coefficients.intercepts.data()};
    regression::run_sweep(job, shard, [&](const Block& block) {
      finish_scores(shard, block, terms.outputs);
      use(block);
    });
  });
}

void write_scores_of(const Coefficients& coefficients, const MatrixView& x, OutputView out,
                     const PredictOptions& options) {
  for_each_block(coefficients, x, options, [&](const Block& block) {
    write_block(block.scores, coefficients.outputs(), block.rows, out);
  });
}

void write_normalised(const Coefficients& coefficients, const MatrixView& x, OutputView out,
                      const PredictOptions& options, void (*normalise)(double*, Index, Index)) {
  for_each_block(coefficients, x, options, [&](const Block& block) {
    const Index padded = kernels::round_up(block.rows.count, kernels::kPadding);
    const bool two = coefficients.outputs() == 1;
    double pair[2 * kBlockStride];
    if (two) {
      std::fill_n(pair, padded, 0.0);
      std::copy_n(block.scores, padded, pair + kBlockStride);
    }
    double* const scores = two ? pair : block.scores;
    const Index classes = two ? 2 : coefficients.outputs();
    normalise(scores, classes, padded);
    write_block(scores, classes, block.rows, out);
  });
}

}  // namespace

LinearModel::LinearModel(Coefficients coefficients) : coefficients_(std::move(coefficients)) {
  check(coefficients_);
}

void LinearModel::predict(const MatrixView& x, OutputView out,
                          const PredictOptions& options) const {
  write_scores_of(coefficients_, x, out, options);
}

LogisticModel::LogisticModel(Coefficients coefficients, std::vector<double> classes)
    : coefficients_(std::move(coefficients)), classes_(std::move(classes)) {
  check(coefficients_);
  if (classes_.empty()) {
    classes_.resize(std::max<Index>(coefficients_.outputs(), 2));
    std::iota(classes_.begin(), classes_.end(), 0.0);
  }
  if (class_count() < 2 || coefficients_.outputs() != (class_count() == 2 ? 1 : class_count())) {
    throw InputError(
        fmt::format("a logistic model has one row of weights for two classes, and otherwise one "
                    "for each; not {} for {}",
                    coefficients_.outputs(), class_count()));
  }
  if (std::adjacent_find(classes_.begin(), classes_.end(),
                         [](double a, double b) { return !(a < b); }) != classes_.end()) {
    throw InputError("a model's classes must be in rising order");
  }
}

void LogisticModel::write_scores(const MatrixView& x, OutputView out,
                                 const PredictOptions& options) const {
  write_scores_of(coefficients_, x, out, options);
}

void LogisticModel::write_probabilities(const MatrixView& x, OutputView out,
                                        const PredictOptions& options) const {
  write_normalised(coefficients_, x, out, options, kernels::softmax);
}

void LogisticModel::write_log_probabilities(const MatrixView& x, OutputView out,
                                            const PredictOptions& options) const {
  write_normalised(coefficients_, x, out, options, kernels::log_softmax);
}

void LogisticModel::write_class_positions(const MatrixView& x, std::span<Index> out,
                                          const PredictOptions& options) const {
  check_room(out, x.rows);
  for_each_block(coefficients_, x, options, [&](const Block& block) {
    const kernels::RowSet rows = block.rows;
    if (class_count() > 2) return write_best_classes(block.scores, class_count(), rows, out);
    std::transform(block.scores, block.scores + rows.count, &out[rows.first],
                   [](double score) { return static_cast<Index>(score > 0); });
  });
}

std::vector<double> LogisticModel::predict(const MatrixView& x,
                                           const PredictOptions& options) const {
  Buffer<Index> positions(std::max<Index>(x.rows, 0));
  write_class_positions(x, positions, options);
  return labels_at(positions, classes_);
}

}  // namespace ogive
