#include "engine/models/bayes/batches.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/data/row_values.h"
#include "engine/models/bayes/survey.h"
#include "engine/models/labels.h"
#include "kernels/class_positions.h"

namespace ogive::bayes {
namespace {

// Enough rows to repay merging every class's moments, and few enough that a second look at them,
// where one has a missing value, is from cache.
constexpr Index kBatchRows = 1 << 14;

// Returns the weight that was dropped.
double read_weights(const Shard& shard, Rows rows, double* weights) {
  gather_weights(shard, shard.rows, weights);
  for (Index position = 0; position < shard.rows.count; ++position) {
    if (weights[position] >= 0 && weights[position] < -kLogZero) continue;
    check_row_weight(weights[position], shard.origin + shard.rows[position]);
  }
  if (rows == Rows::all) return 0;
  double dropped = 0;
  kernels::for_each_entry(shard.features, shard.rows, [&](Index position, Index, double value) {
    if (std::isnan(value)) dropped += std::exchange(weights[position], 0);
  });
  return dropped;
}

Index search_class(const Shard& shard, Index position, double label, ConstSpan classes) {
  const auto found = std::ranges::lower_bound(classes, label);
  if (found != classes.end() && *found == label) return found - classes.begin();
  throw InputError(
      fmt::format("row {} (counted from 0): the label {} is not one of the model's classes",
                  shard.origin + shard.rows[position], label));
}

void read_classes(const Shard& shard, ConstSpan classes, const double* weights,
                  const double* labels, std::int32_t* positions) {
  // Labels are nearly always evenly spaced, and then need no search.
  const auto last = static_cast<double>(classes.size() - 1);
  const double first = classes.front();
  const double per_unit = last / (classes.back() - first);
  for (Index position = 0; position < shard.rows.count; ++position) {
    const double guess = std::min(last, std::max(0.0, (labels[position] - first) * per_unit + 0.5));
    auto k = static_cast<Index>(guess);
    if (classes[k] != labels[position]) [[unlikely]] {
      const bool dropped = weights != nullptr && weights[position] == 0;
      k = dropped ? 0 : search_class(shard, position, labels[position], classes);
    }
    positions[position] = static_cast<std::int32_t>(k);
  }
}

// The usual case. The labels are padded with the first class.
bool read_few_classes(Index rows, ConstSpan classes, double* labels, std::int32_t* positions,
                      Span totals) {
  if (std::ssize(classes) > kernels::kFewClasses) return false;
  const Index padded = kernels::round_up(rows, kernels::kPadding);
  std::fill(labels + rows, labels + padded, classes[0]);
  const bool found = kernels::find_classes(labels, padded, classes, positions, totals.data());
  totals[0] -= static_cast<double>(padded - rows);
  return found;
}

void sum_weights(const Batch& batch, Span totals) {
  std::ranges::fill(totals, 0);
  // Neighbouring rows add to different copies, so that none waits for the last one's store.
  constexpr Index kCopies = 4;
  Vector copies(totals.size() * kCopies);
  for (Index position = 0; position < batch.rows.count; ++position) {
    copies[batch.classes[position] * kCopies + (position & (kCopies - 1))] +=
        batch.weight(position);
  }
  for (Index at = 0; at < std::ssize(copies); ++at) totals[at / kCopies] += copies[at];
}

}  // namespace

void for_each_batch(const Shard& shard, ConstSpan classes, Rows rows,
                    const std::function<void(const Batch&)>& use) {
  const Index most = std::min(kBatchRows, shard.rows.count);
  const bool weighted = !shard.weights.absent() || rows == Rows::complete;
  Buffer<double> weights(weighted ? most : 0);
  Buffer<double> labels(most + kernels::kPadding);
  Buffer<std::int32_t> positions(labels.size());
  for (Index first = 0; first < shard.rows.count; first += most) {
    Vector totals(classes.size());
    Batch batch{shard.part(first, std::min(most, shard.rows.count - first)), positions.data(),
                weighted ? weights.data() : nullptr, totals};
    if (weighted) batch.missing_weight = read_weights(batch, rows, weights.data());
    if (shard.targets.absent()) {
      std::ranges::fill(labels, classes[0]);
    } else {
      kernels::gather(shard.targets, 0, batch.rows, labels.data());
    }
    const bool counted =
        read_few_classes(batch.rows.count, classes, labels.data(), positions.data(), totals);
    if (!counted) read_classes(batch, classes, batch.row_weights, labels.data(), positions.data());
    if (!counted || weighted) sum_weights(batch, totals);
    use(batch);
  }
}

double nanoseconds_per_row(const BayesState& state, const DataShape& shape) {
  const BayesOptions& options = state.options;
  const auto columns = static_cast<double>(shape.columns);
  const auto dense =
      static_cast<double>(std::ranges::count(state.layout.distributions, Distribution::gaussian));
  if (options.family == BayesFamily::joint) return 50 + 3 * columns;
  if (has_full_covariance(options)) {
    return 5 + dense * (0.4 + dense / 50) + (dense < columns ? shape.entries_per_row() : 0);
  }
  return 3 + 0.4 * dense + (dense < columns ? shape.entries_per_row() : 0);
}

}  // namespace ogive::bayes
