// What the metrics share: predictions, labels and weights, checked as they are read.
#pragma once

#include <ogive/metrics.h>

#include <cmath>

#include "engine/data/dataset.h"

namespace ogive {

/// The predictions take the place of features. All are float64, as copies if need be, so that inner
/// loops know their type.
class MetricRows {
 public:
  /// Throws `InputError` if the shapes disagree.
  MetricRows(const MatrixView& predictions, const MatrixView& labels, const MetricOptions& options);

  [[nodiscard]] const RowData& views() const { return views_; }
  [[nodiscard]] const Executor& executor() const { return executor_; }
  [[nodiscard]] Dataset dataset() const { return {views_, executor_}; }

 private:
  Executor executor_;
  RowData views_;
  std::vector<Buffer<double>> copies_;
};

inline double double_at(const MatrixView& float64, Index row, Index column = 0) {
  const Index position = row * float64.row_stride + column * float64.column_stride;
  return static_cast<const double*>(float64.values)[position];
}

[[noreturn]] void throw_bad_metric_row(const char* problem, Index row);
void require_some_weight(double total);

/// Calls `use(row, weight)` for each row of the shard whose weight is not 0.
template <class Use>
void for_each_weighted_row(const Shard& shard, const Use& use) {
  const bool weighted = !shard.weights.absent();
  for (Index position = 0; position < shard.rows.count; ++position) {
    const Index row = shard.rows[position];
    const double weight = weighted ? double_at(shard.weights, row) : 1;
    if (!(weight >= 0) || std::isinf(weight)) {
      throw_bad_metric_row("the weight is negative or not finite", shard.origin + row);
    }
    if (weight > 0) use(row, weight);
  }
}

}  // namespace ogive
