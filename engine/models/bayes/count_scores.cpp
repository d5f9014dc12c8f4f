#include <algorithm>
#include <cmath>

#include "engine/models/bayes/count_factor.h"
#include "engine/models/bayes/linear_scores.h"

namespace ogive::bayes {

void CountFactor::set_terms(Vector slopes, Vector constants) {
  slopes_ = std::move(slopes);
  constants_ = std::move(constants);
  slopes_by_column_.resize(slopes_.size());
  intercepts_.assign(classes(), 0);
  required_.assign(classes(), 0);
  finite_ = true;
  const Index count = classes();
  for (Index slot = 0; slot < width(); ++slot) {
    // A value that no class can have says nothing, and neither does the only other one.
    bool mute = std::isinf(slopes_[slot]);
    for (Index k = 1; k < count && mute; ++k) mute = slopes_[k * width() + slot] == slopes_[slot];
    for (Index k = 0; k < count; ++k) {
      const double slope = mute ? 0 : slopes_[k * width() + slot];
      slopes_by_column_[slot * count + k] = slope;
      finite_ &= std::isfinite(slopes_[k * width() + slot]);
      if (slope == -kLogZero) {
        ++required_[k];
      } else if (has_constants() && !mute) {
        intercepts_[k] += constants_[k * width() + slot];
      }
    }
  }
}

// The usual case: no value is missing or breaks the rule, and no probability is 0.
bool CountFactor::add_clean_scores(ScoreBlock& block) const {
  const MatrixView& x = block.features;
  const Index rows = block.rows.count;
  if (!finite_) return false;
  kernels::Sweep job{.features = x,
                     .scores = {classes(), width(), x.is_sparse()},
                     .weights = x.is_sparse() ? slopes_by_column_.data() : slopes_.data(),
                     .intercepts = intercepts_.data()};
  if (!x.is_sparse()) {
    Buffer<double> tile(rows * width());
    const MatrixView view = x.column_stride == 1 && x.row_stride == width()
                                ? columns().dense(x, block.rows, tile)
                                : MatrixView();
    if (view.absent()) columns().pack(x, block.rows, tile.data(), width(), 1);
    job.features = MatrixView::row_major(tile.data(), rows, width());
    const MatrixView& source = view.absent() ? job.features : view;
    return kernels::screen_counts(source.type, source.values, rows * width(), rule_, tile.data()) &&
           add_linear_scores(job, {0, rows}, block);
  }
  if (!columns().is_all() || block.rows.picks != nullptr || read(0) != 0) return false;
  if (x.values == nullptr) return read(1) == 1 && add_linear_scores(job, block.rows, block);
  const Index first = kernels::row_start(x, block.rows.first);
  const Index count = kernels::row_start(x, block.rows.first + rows) - first;
  Buffer<double> bits(rule_.binarize ? count : 0);
  const bool clean = kernels::with_real_type(x, [&](const auto* values) {
    return kernels::screen_counts(x.type, values + first, count, rule_,
                                  rule_.binarize ? bits.data() : nullptr);
  });
  if (!clean || !rule_.binarize) return clean && add_linear_scores(job, block.rows, block);
  std::array<Index, kernels::kBlockRows + 1> starts{};
  for (Index row = 0; row <= rows; ++row)
    starts[row] = kernels::row_start(x, block.rows.first + row) - first;
  kernels::with_sparse_types(x, [&](auto /*values*/, const auto* indices) {
    job.features = MatrixView::sparse(bits.data(), indices + first, starts.data(), rows, width());
  });
  return add_linear_scores(job, {0, rows}, block);
}

void CountFactor::add_scores_by_entry(ScoreBlock& block) const {
  const Index count = classes();
  Vector sums(block.rows.count * count);
  std::vector<Index> met(sums.size());
  const auto add = [&](Index position, Index slot, double value) {
    const double amount = read(value);
    if (amount == 0) return;
    if (amount < 0 && (!rule_.binary || std::isinf(value))) {
      columns().reject(block, position, slot, value, rule_text());
    }
    block.unseen_values += amount < 0 ? 1 : 0;
    for (Index k = 0; k < count; ++k) {
      const double slope = slopes_by_column_[slot * count + k];
      if (slope == -kLogZero) {
        ++met[position * count + k];
      } else if (amount > 0) {
        sums[position * count + k] += amount * slope;
      } else if (has_constants() && constants_[k * width() + slot] > kLogZero) {
        sums[position * count + k] -= constants_[k * width() + slot];
      }
    }
  };
  if (block.features.is_sparse() && read(0) == 0) {
    kernels::for_each_entry(block.features, block.rows, [&](Index row, Index column, double value) {
      if (const Index slot = columns().slot(column); slot >= 0) add(row, slot, value);
    });
  } else {
    columns().for_each_row(block.features, block.rows, [&](Index row, const double* values) {
      for (Index slot = 0; slot < width(); ++slot) add(row, slot, values[slot]);
    });
  }
  for (Index row = 0; row < block.rows.count; ++row) {
    for (Index k = 0; k < count; ++k) {
      const Index at = row * count + k;
      block.at(k, row) += met[at] < required_[k] ? kLogZero : intercepts_[k] + sums[at];
    }
  }
}

void CountFactor::add_scores(ScoreBlock& block) const {
  if (!add_clean_scores(block)) add_scores_by_entry(block);
}

void CountFactor::add_weights(LinearTerms& terms) const {
  for (Index k = 0; k < classes(); ++k) {
    for (Index slot = 0; slot < width(); ++slot) {
      terms.weight(k, columns()[slot]) = slopes_by_column_[slot * classes() + k];
    }
  }
  add_to(terms.coefficients.intercepts, intercepts_);
}

}  // namespace ogive::bayes
