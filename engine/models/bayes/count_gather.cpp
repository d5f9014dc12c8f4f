#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/models/bayes/count_factor.h"
#include "engine/models/columns.h"

namespace ogive::bayes {

namespace {

struct BitRange {
  std::uint64_t least;
  std::uint64_t count;
};

// Adds a row's entries up to the first whose bits are out of range, and returns where it stopped.
template <bool kBinary, class Values, class Position>
Index add_plain(Values values, const Position* indices, Index entry, Index end, BitRange range,
                double weight, double* sums) {
#pragma GCC unroll 4
  for (; entry < end; ++entry) {
    const double value = values[entry];
    if (std::bit_cast<std::uint64_t>(value) - range.least >= range.count) break;
    sums[indices[entry]] += kBinary ? weight : weight * value;
  }
  return entry;
}

}  // namespace

CountFactor::CountFactor(const BayesState& state, Distribution distribution,
                         std::vector<Index> columns)
    : Factor(state, distribution, std::move(columns)) {
  rule_.binary = distribution == Distribution::bernoulli;
  rule_.binarize = rule_.binary && options().binarize.has_value();
  rule_.threshold = options().binarize.value_or(0);
}

double CountFactor::read(double value) const {
  if (std::isnan(value)) return value;
  if (std::isinf(value)) return -1;
  if (rule_.binarize) return value > rule_.threshold ? 1 : 0;
  return rule_.binary && value != 0 && value != 1 ? -1 : value;
}

std::string_view CountFactor::rule_text() const {
  return rule_.binary ? "0 or 1, as a Bernoulli value must be"
                      : "0 or more, as a count or a waiting time must be";
}

void CountFactor::gather_entry(const Batch& batch, Index position, Index slot, double value,
                               Span cells) const {
  const double count = read(value);
  double* cell = cells.data() + batch.classes[position] * cell_size();
  if (count < 0) columns().reject(batch, position, slot, value, rule_text());
  if (std::isnan(count) && options().refuse_missing) find_bad_value(batch, HUGE_VAL);
  if (count > 0) cell[slot] += batch.weight(position) * count;
  if (std::isnan(count) && has_constants()) cell[width() + slot] += batch.weight(position);
}

void CountFactor::gather_sparse(const Batch& batch, Span cells) const {
  // The values that need no thought are one range of bit patterns: 1 alone, or all that are finite
  // and at least 0, or above the threshold.
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  const bool binary = rule_.binary;
  const std::uint64_t least =
      rule_.binarize ? bits(std::abs(rule_.threshold)) + 1 : bits(binary ? 1 : 0);
  const std::uint64_t plain = !columns().is_all()         ? 0
                              : binary && !rule_.binarize ? 1
                                                          : bits(-kLogZero) - least;
  const MatrixView& x = batch.features;
  kernels::with_sparse_types(x, [&](auto values, const auto* indices) {
    for (Index position = 0; position < batch.rows.count; ++position) {
      const double weight = batch.weight(position);
      if (weight == 0) continue;
      double* sums = cells.data() + batch.classes[position] * cell_size();
      const Index end = kernels::row_start(x, batch.rows[position] + 1);
      for (Index entry = kernels::row_start(x, batch.rows[position]); entry < end; ++entry) {
        entry = binary
                    ? add_plain<true>(values, indices, entry, end, {least, plain}, weight, sums)
                    : add_plain<false>(values, indices, entry, end, {least, plain}, weight, sums);
        if (entry == end) break;
        const Index slot = columns().slot(indices[entry]);
        if (slot >= 0) gather_entry(batch, position, slot, values[entry], cells);
      }
    }
  });
}

void CountFactor::gather(const Batch& batch, Span cells) const {
  if (batch.features.is_sparse() && read(0) == 0) return gather_sparse(batch, cells);
  const Index run = kernels::padded_columns(width());
  Buffer<double> sums(classes() * run, 0.0);
  bool clean = true;
  columns().for_each_tile(batch, [&](const kernels::ClassRows& tile) {
    clean &= kernels::add_counts(tile, rule_, sums.data());
  });
  for (Index k = 0; k < classes(); ++k) {
    add_to(cells.subspan(k * cell_size(), width()), ConstSpan(sums).subspan(k * run, width()));
  }
  if (clean) return;
  columns().for_each_row(batch.features, batch.rows, [&](Index position, const double* values) {
    for (Index slot = 0; slot < width() && batch.weight(position) != 0; ++slot) {
      if (!(read(values[slot]) >= 0)) gather_entry(batch, position, slot, values[slot], cells);
    }
  });
}

// The source may be Bernoulli columns that turned out to be counts.
void CountFactor::adopt(const Factor& source, ConstSpan from, double /*weight*/, Span cell) const {
  for (Index slot = 0; slot < width(); ++slot) {
    const Index old = source.columns().slot(columns()[slot]);
    if (old < 0) continue;
    cell[slot] = from[old];
    if (has_constants()) cell[width() + slot] = from[source.columns().size() + old];
  }
}

}  // namespace ogive::bayes
