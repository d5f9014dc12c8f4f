// mse = sum_i w_i (y_i - p_i)^2 / sum_i w_i, and r2 = 1 - mse / var(y), for each target.
#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/metrics.h>

#include <algorithm>
#include <limits>

#include "engine/models/metrics_rows.h"
#include "engine/runtime/peers.h"

namespace ogive {
namespace {

constexpr double kNanosecondsPerTarget = 3;

// The targets of the first row that has weight, and then a 1 if there is such a row. Sums are taken
// about them, so a constant target has no variance.
Vector first_targets(const MetricRows& rows, Index targets) {
  const RowData& data = rows.views();
  Index row = 0;
  while (row < data.weights.rows && double_at(data.weights, row) == 0) ++row;
  Vector first(targets + 1);
  if (row < data.targets.rows) {
    for (Index target = 0; target < targets; ++target)
      first[target] = double_at(data.targets, row, target);
    first.back() = 1;
  }
  return Peers(rows.executor()).merge(std::move(first), [](Span earlier, ConstSpan later) {
    if (earlier.back() == 0) std::ranges::copy(later, earlier.begin());
  });
}

// Returns the total weight, the weighted squared error, and the first two moments about `centre`.
Vector sums_about(const Dataset& data, Index target, double centre) {
  const auto kernel = [=](const Shard& shard, Span partial) {
    double total = 0;
    double squared_error = 0;
    double first = 0;
    double second = 0;
    for_each_weighted_row(shard, [&](Index row, double weight) {
      const double actual = double_at(shard.targets, row, target);
      const double error = actual - double_at(shard.features, row, target);
      if (!std::isfinite(error)) {
        throw_bad_metric_row("the target or its prediction is not finite", shard.origin + row);
      }
      total += weight;
      squared_error += weight * error * error;
      first += weight * (actual - centre);
      second += weight * (actual - centre) * (actual - centre);
    });
    add_to(partial, Vector{total, squared_error, first, second});
  };
  return data.reduce({.size = 4, .nanoseconds_per_row = kNanosecondsPerTarget, .kernel = kernel});
}

RegressionMetrics measure_regression(const MatrixView& predictions, const MatrixView& targets,
                                     const MetricOptions& options) {
  const MetricRows rows(predictions, targets, options);
  const Dataset data = rows.dataset();
  const Index columns = data.shape().target_columns;
  if (columns != predictions.columns || columns == 0) {
    throw InputError(fmt::format("there are {} columns of predictions, but {} of targets",
                                 predictions.columns, columns));
  }
  RegressionMetrics metrics{.rows = data.shape().rows};
  const Vector pivots = first_targets(rows, columns);
  const auto count = static_cast<double>(columns);
  double mean_r2 = 0;
  for (Index target = 0; target < columns; ++target) {
    const double pivot = pivots[target];
    const Vector rough = sums_about(data, target, pivot);
    require_some_weight(rough[0]);
    const Vector sums = sums_about(data, target, pivot + rough[2] / rough[0]);
    const double spread = sums[3] - sums[2] * sums[2] / sums[0];
    metrics.target_mse.push_back(sums[1] / sums[0]);
    metrics.target_r2.push_back(spread > 0 ? 1 - sums[1] / spread
                                           : std::numeric_limits<double>::quiet_NaN());
    metrics.mse += metrics.target_mse.back() / count;
    mean_r2 += metrics.target_r2.back() / count;
  }
  if (!std::isnan(mean_r2)) metrics.r2 = mean_r2;
  return metrics;
}

}  // namespace

RegressionMetrics regression_metrics(const MatrixView& predictions, const MatrixView& targets,
                                     const MetricOptions& options) {
  return Peers(options.runtime).together([&] {
    return measure_regression(predictions, targets, options);
  });
}

}  // namespace ogive
