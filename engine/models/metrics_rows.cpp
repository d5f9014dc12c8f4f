#include "engine/models/metrics_rows.h"

#include <fmt/core.h>
#include <ogive/errors.h>

namespace ogive {

MetricRows::MetricRows(const MatrixView& predictions, const MatrixView& labels,
                       const MetricOptions& options)
    : executor_(options.runtime), views_{predictions, labels, options.row_weights} {
  if (predictions.is_sparse()) throw InputError("the predictions must be dense");
  if (labels.absent() && predictions.rows > 0) {
    throw InputError("there are no labels to evaluate against");
  }
  if (dataset().shape().rows == 0) throw InputError("there are no rows to evaluate");
  for (MatrixView* view : {&views_.features, &views_.targets, &views_.weights}) {
    if (view->type == Type::float64) continue;
    Buffer<double>& copy = copies_.emplace_back(view->rows * view->columns);
    for (Index column = 0; column < view->columns; ++column) {
      kernels::gather(*view, column, {0, view->rows}, copy.data() + column * view->rows);
    }
    *view = MatrixView::column_major(copy.data(), view->rows, view->columns);
  }
}

void throw_bad_metric_row(const char* problem, Index row) {
  throw InputError(fmt::format("row {} (counted from 0): {}", row, problem));
}

void require_some_weight(double total) {
  if (total == 0) throw InputError("there are no rows to evaluate: every weight is 0");
}

}  // namespace ogive
