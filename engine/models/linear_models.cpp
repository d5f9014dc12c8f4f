#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/linear_models.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/models/linear_scores.h"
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
  check_widths(coefficients, x, options.offsets);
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

void write(const double* values, Index columns, kernels::RowSet rows, OutputView out) {
  for (Index k = 0; k < columns; ++k) {
    double* const first = out.values + rows.first * out.row_stride + k * out.column_stride;
    for (Index row = 0; row < rows.count; ++row)
      first[row * out.row_stride] = values[k * kBlockStride + row];
  }
}

void write_scores_of(const Coefficients& coefficients, const MatrixView& x, OutputView out,
                     const PredictOptions& options) {
  for_each_block(coefficients, x, options, [&](const Block& block) {
    write(block.scores, coefficients.outputs(), block.rows, out);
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
    write(scores, classes, block.rows, out);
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
  if (std::ssize(out) != x.rows) {
    throw InputError(fmt::format("there is room for {} predictions, not {}", out.size(), x.rows));
  }
  for_each_block(coefficients_, x, options, [&](const Block& block) {
    Index* const best = &out[block.rows.first];
    double* const top = block.scores;
    const bool two = coefficients_.outputs() == 1;
    for (Index row = 0; row < block.rows.count; ++row) best[row] = two && top[row] > 0 ? 1 : 0;
    for (Index k = 1; k < coefficients_.outputs(); ++k) {
      for (Index row = 0; row < block.rows.count; ++row) {
        const double score = block.scores[k * kBlockStride + row];
        best[row] += (k - best[row]) * static_cast<Index>(score > top[row]);
        top[row] = std::max(top[row], score);
      }
    }
  });
}

std::vector<double> LogisticModel::predict(const MatrixView& x,
                                           const PredictOptions& options) const {
  Buffer<Index> positions(std::max<Index>(x.rows, 0));
  write_class_positions(x, positions, options);
  std::vector<double> labels(positions.size());
  std::transform(positions.begin(), positions.end(), labels.begin(),
                 [&](Index at) { return classes_[at]; });
  return labels;
}

}  // namespace ogive
