#include "engine/models/inference/extents.h"

#include <numeric>

#include "engine/models/inference/row_access.h"

namespace ogive::inference {
namespace {

constexpr Index kMostCells = 1 << 20;

void widen(double* cell, double count, double low, double high) {
  if (count == 0) return;
  cell[1] = cell[0] == 0 ? low : std::min(cell[1], low);
  cell[2] = cell[0] == 0 ? high : std::max(cell[2], high);
  cell[0] += count;
}

}  // namespace

std::vector<Index> all_columns(const regression::Problem& problem) {
  std::vector<Index> columns(problem.terms.columns);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

bool Extents::too_large(const regression::Problem& problem) {
  return std::max<Index>(std::ssize(problem.likelihood.classes), 1) * problem.terms.columns >
         kMostCells;
}

Extents::Extents(const regression::Likelihood& likelihood, const Dataset& data,
                 std::vector<Index> chosen)
    : classes_(std::max<Index>(std::ssize(likelihood.classes), 1)),
      chosen_(std::move(chosen)),
      slots_(data.shape().columns, -1) {
  const Index count = std::ssize(chosen_);
  for (Index slot = 0; slot < count; ++slot) slots_[chosen_[slot]] = slot;
  const auto add_row = [&](const Shard& shard, Index row, double* cells) {
    const auto add = [&](Index slot, double value) {
      if (slot >= 0 && value != 0) widen(cells + 3 * slot, 1, value, value);
    };
    if (shard.features.is_sparse() || count == shard.features.columns) {
      kernels::for_each_entry(shard.features, {row, 1}, [&](Index, Index column, double value) {
        add(slots_[column], value);
      });
      return;
    }
    for (Index slot = 0; slot < count; ++slot) {
      add(slot, kernels::element(shard.features, row, chosen_[slot]));
    }
  };
  const auto kernel = [&](const Shard& shard, Span partial) {
    for (Index position = 0; position < shard.rows.count; ++position) {
      for_each_class(likelihood, shard, shard.rows[position], [&](Index k, double /*share*/) {
        partial[k] += 1;
        add_row(shard, shard.rows[position], partial.data() + classes_ + 3 * k * count);
      });
    }
  };
  const auto merge = [&](Span earlier, ConstSpan later) {
    add_to(earlier.first(classes_), later.first(classes_));
    for (Index at = classes_; at < std::ssize(later); at += 3) {
      widen(&earlier[at], later[at], later[at + 1], later[at + 2]);
    }
  };
  totals_ = data.reduce(
      {classes_ * (1 + 3 * count), 5 + 1.5 * data.shape().entries_per_row(), kernel, merge});
}

const double* Extents::cell(Index k, Index column) const {
  return &totals_[classes_ + 3 * (k * std::ssize(chosen_) + slots_[column])];
}

std::vector<Extents::Range> Extents::ranges(Index column) const {
  std::vector<Range> found;
  found.reserve(classes_);
  for (Index k = 0; k < classes_; ++k) {
    if (totals_[k] == 0) continue;
    double own[3] = {};
    std::copy_n(cell(k, column), 3, own);
    widen(own, totals_[k] - own[0], 0, 0);
    found.push_back({own[1], own[2]});
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::optional<double> Extents::only_value(Index column) const {
  const std::vector<Range> found = ranges(column);
  if (found.empty()) return 0;
  if (found.front().low == found.back().high) return found.front().low;
  return std::nullopt;
}

bool Extents::predicts(Index column) const {
  const std::vector<Range> found = ranges(column);
  return std::ranges::adjacent_find(found, [](Range a, Range b) { return a.high >= b.low; }) ==
         found.end();
}

bool Extents::separates(Index column, bool intercept) const {
  const std::vector<Range> found = ranges(column);
  double below = -kInfinity;
  for (std::size_t at = 1; at < found.size(); ++at) {
    below = std::max(below, found[at - 1].high);
    if (intercept ? below <= found[at].low : below <= 0 && found[at].low >= 0) {
      return !only_value(column);
    }
  }
  return false;
}

Index Extents::classes_in_baseline(const Category& category) const {
  Index classes = 0;
  for (Index k = 0; k < classes_; ++k) {
    double rows = totals_[k];
    for (Index at = 0; at < category.count; ++at) rows -= cell(k, category.first + at)[0];
    classes += rows > 0 ? 1 : 0;
  }
  return classes;
}

bool Extents::predicts(const Category& category) const {
  for (Index at = 0; at < category.count; ++at) {
    Index classes = 0;
    for (Index k = 0; k < classes_; ++k) classes += cell(k, category.first + at)[0] > 0 ? 1 : 0;
    if (classes > 1) return false;
  }
  return classes_in_baseline(category) <= 1;
}

bool Extents::baseline_separates(const Category& category) const {
  const Index classes = classes_in_baseline(category);
  return classes > 0 && classes < classes_;
}

}  // namespace ogive::inference
