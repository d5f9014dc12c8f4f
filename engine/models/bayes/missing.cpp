#include "engine/models/bayes/missing.h"

#include <algorithm>
#include <cmath>

#include "engine/models/bayes/survey.h"
#include "engine/models/columns.h"
#include "kernels/rows.h"
#include "kernels/vectors.h"

namespace ogive::bayes {
namespace {

bool has_nan(const MatrixView& x, Index first, Index count) {
  if (x.type == Type::float64) {
    const double* const values = static_cast<const double*>(x.values) + first;
    return std::isnan(kernels::dot(values, values, count));
  }
  const float* const values = static_cast<const float*>(x.values) + first;
  return std::count_if(values, values + count, [](float value) { return std::isnan(value); }) > 0;
}

bool may_have_nan(const MatrixView& x, kernels::RowSet rows) {
  if (x.is_sparse()) {
    const Index first = kernels::row_start(x, rows.first);
    return x.values != nullptr &&
           has_nan(x, first, kernels::row_start(x, rows.first + rows.count) - first);
  }
  if (x.column_stride == 1 && x.row_stride == x.columns) {
    return has_nan(x, rows.first * x.columns, rows.count * x.columns);
  }
  bool found = x.row_stride != 1;
  for (Index column = 0; column < x.columns && !found; ++column) {
    found = has_nan(x, rows.first + column * x.column_stride, rows.count);
  }
  return found;
}

}  // namespace

void refuse_missing(const Dataset& data) {
  data.for_each(data.shape().entries_per_row() / 4, [](const Shard& shard) {
    if (may_have_nan(shard.features, shard.rows)) find_bad_value(shard, HUGE_VAL);
  });
}

bool may_lack_values(const BayesState& state) {
  const Index columns = state.layout.columns();
  const auto all_are = [&](Distribution distribution) {
    return std::ranges::count(state.layout.distributions, distribution) == columns;
  };
  if (all_are(Distribution::multinomial) || all_are(Distribution::bernoulli))
    return state.options.family == BayesFamily::joint;
  if (!all_are(Distribution::gaussian)) return true;
  const BayesOptions& options = state.options;
  if (has_full_covariance(options)) {
    return state.layout.pairwise;
  }
  // After the classes' weights, each class has its columns' weights, means and sums of squares.
  const Index classes = std::ssize(options.classes);
  if (std::ssize(state.statistics) != classes * (1 + 3 * columns)) return true;
  for (Index k = 0; k < classes; ++k) {
    const auto first = state.statistics.begin() + classes + k * 3 * columns;
    if (*std::min_element(first, first + columns) < state.statistics[k] * (1 - 1e-13)) return true;
  }
  return false;
}

}  // namespace ogive::bayes
