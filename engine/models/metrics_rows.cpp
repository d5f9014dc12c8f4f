#include "engine/models/metrics_rows.h"

#include <fmt/core.h>
#include <ogive/errors.h>

namespace ogive {

Dataset metric_rows(const MatrixView& predictions, const MatrixView& labels,
                    const MetricOptions& options, const Executor& executor) {
  if (predictions.is_sparse()) throw InputError("the predictions must be dense");
  if (predictions.rows == 0) throw InputError("there are no rows to evaluate");
  if (labels.absent()) throw InputError("there are no labels to evaluate against");
  return {RowData{predictions, labels, options.row_weights}, executor};
}

void throw_bad_metric_row(const char* problem, Index row) {
  throw InputError(fmt::format("row {}: {}", row + 1, problem));
}

void require_some_weight(double total) {
  if (total == 0) throw InputError("there are no rows to evaluate: every weight is 0");
}

}  // namespace ogive
