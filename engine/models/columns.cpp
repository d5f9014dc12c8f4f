#include "engine/models/columns.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>

#include "engine/data/column_counts.h"
#include "engine/data/row_values.h"
#include "engine/objectives/regression/problem.h"

namespace ogive {
namespace {

// A sparse column is shifted if its distance from zero is this many times its range.
constexpr double kFarFromZero = 100;

// Evenly spaced rows, column by column.
Vector sampled_values(const Dataset& data, Index slots) {
  const Index rows = data.shape().rows;
  const auto kernel = [&](const Shard& shard, Span values) {
    for (Index slot = 0; slot < slots; ++slot) {
      const Index row = rows * (2 * slot + 1) / (2 * slots) - shard.origin;
      if (row < shard.rows.first || row >= shard.rows.first + shard.rows.count) continue;
      kernels::for_each_entry(shard.features, {row, 1}, [&](Index, Index column, double value) {
        values[column * slots + slot] = std::isfinite(value) ? value : 0;
      });
    }
  };
  return data.reduce({slots * data.shape().columns, 0, kernel}, 1);
}

void keep_only_full_columns(const Dataset& data, Vector& centre) {
  const auto is_shifted = [](double value) { return value != 0; };
  if (std::any_of(centre.begin(), centre.end(), is_shifted)) {
    const Vector counts = count_stored(data);
    for (std::size_t column = 0; column < centre.size(); ++column) {
      if (counts[column] < static_cast<double>(data.shape().rows)) centre[column] = 0;
    }
  }
  if (std::none_of(centre.begin(), centre.end(), is_shifted)) centre.clear();
}

}  // namespace

ColumnSample sample_columns(const Dataset& data) {
  const DataShape& shape = data.shape();
  const Index slots = std::min<Index>(shape.rows, shape.columns > 5000 ? 3 : 15);
  Vector values = sampled_values(data, slots);
  ColumnSample sample{Vector(shape.columns), {}};
  for (Index column = 0; column < shape.columns; ++column) {
    double* const first = &values[column * slots];
    if (std::all_of(first, first + slots, [](double value) { return value == 0; })) continue;
    std::sort(first, first + slots);
    const double middle = first[slots / 2];
    const double range = first[slots - 1] - first[0];
    const bool far = std::abs(middle) > kFarFromZero * range && (range > 0 || middle != 1);
    if (!shape.sparse || far) sample.centre[column] = middle;
    if (std::max(-first[0], first[slots - 1]) < kSmallestScale) sample.tiny.push_back(column);
  }
  if (shape.sparse) keep_only_full_columns(data, sample.centre);
  return sample;
}

Vector standard_deviations(const Dataset& data, const Vector& centre) {
  const DataShape& shape = data.shape();
  const kernels::Terms terms{2, shape.columns, shape.sparse};
  const auto kernel = [&](const Shard& shard, Span partial) {
    const kernels::Sweep job{.features = shard.features,
                             .centre = centre.empty() ? nullptr : centre.data(),
                             .sums = 1,
                             .square_sums = 1,
                             .totals = partial.data()};
    regression::run_sweep(job, shard, [&](const kernels::Block& block) {
      gather_weights(shard, block.rows, block.factors);
      std::copy_n(block.factors, block.rows.count, block.factors + kernels::kBlockStride);
    });
  };
  const Vector sums = data.reduce({terms.size(), 2 + shape.entries_per_row() / 2, kernel});
  Vector deviations(shape.columns);
  for (Index column = 0; column < shape.columns; ++column) {
    const double mean = sums[terms.at(0, column)] / sums.back();
    const double square = sums[terms.at(1, column)] / sums.back();
    const double variance = square - mean * mean;
    deviations[column] = variance <= 1e-14 * square ? 0 : std::sqrt(variance);
  }
  return deviations;
}

void find_bad_value(const Shard& shard, double largest) {
  const auto check = [&](const MatrixView& matrix, std::string_view name) {
    kernels::for_each_entry(matrix, shard.rows, [&](Index position, Index column, double value) {
      if (std::abs(value) <= largest) return;
      throw InputError(
          fmt::format("the {} in row {}, column {} (counted from 0) is {}", name,
                      shard.origin + shard.rows[position], column,
                      std::isnan(value) ? "NaN; fill in or drop missing values"
                      : std::isinf(value)
                          ? "infinity; values must be finite"
                          : fmt::format("{}, beyond the limit of {}; rescale it", value, largest)));
    });
  };
  check(shard.features, "feature");
  if (!shard.offsets.absent() &&
      (shard.offsets.type == Type::float64 || shard.offsets.type == Type::float32)) {
    check(shard.offsets, "offset");
  }
}

void check_scale(const Dataset& data, Index column) {
  const auto kernel = [&](const Shard& shard, Span count) {
    kernels::for_each_entry(shard.features, shard.rows, [&](Index, Index own, double value) {
      count[0] += own == column && !(std::abs(value) < kSmallestScale) ? 1 : 0;
    });
  };
  if (data.reduce({1, data.shape().entries_per_row(), kernel})[0] > 0) return;
  throw InputError(
      fmt::format("every feature in column {} (counted from 0) is under {} in size; rescale it",
                  column, kSmallestScale));
}

}  // namespace ogive
