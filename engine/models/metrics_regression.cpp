// mse = sum_i w_i (y_i - p_i)^2 / sum_i w_i, and r2 = 1 - mse / var(y), for each target.
#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/metrics.h>

#include <limits>

#include "engine/models/metrics_rows.h"

namespace ogive {
namespace {

constexpr double kNanosecondsPerTarget = 3;

// The first row that has weight. Sums are taken about it, so a constant target has no variance.
Index first_weighted_row(const MatrixView& weights) {
  Index row = 0;
  while (row + 1 < weights.rows && kernels::element(weights, row) == 0) ++row;
  return row;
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

}  // namespace

RegressionMetrics regression_metrics(const MatrixView& predictions, const MatrixView& targets,
                                     const MetricOptions& options) {
  const MetricRows rows(predictions, targets, options);
  const Dataset data = rows.dataset();
  if (targets.columns != predictions.columns || targets.columns == 0) {
    throw InputError(fmt::format("there are {} columns of predictions, but {} of targets",
                                 predictions.columns, targets.columns));
  }
  RegressionMetrics metrics{.rows = predictions.rows};
  const auto count = static_cast<double>(targets.columns);
  double mean_r2 = 0;
  for (Index target = 0; target < targets.columns; ++target) {
    const double pivot = kernels::element(targets, first_weighted_row(options.row_weights), target);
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

}  // namespace ogive
