#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/metrics.h>

#include <algorithm>
#include <array>
#include <limits>

#include "engine/models/metrics_auc.h"
#include "engine/models/metrics_rows.h"
#include "engine/runtime/peers.h"

namespace ogive {
namespace {

constexpr double kNanosecondsPerClass = 2;
// Probabilities that were printed with a few digits do not add up to exactly 1.
constexpr double kSumTolerance = 1e-3;

// Calls `use(position, share)` for each class that the row's label gives a share to.
template <class Use>
[[gnu::always_inline]] inline void for_each_share(const Shard& shard, Index row, bool fractional,
                                                  const Use& use) {
  const Index classes = shard.features.columns;
  if (!fractional) {
    const double label = double_at(shard.targets, row);
    if (!(label >= 0 && label < static_cast<double>(classes)) ||
        label != static_cast<double>(static_cast<Index>(label))) {
      throw_bad_metric_row("the label is not the position of a class", shard.origin + row);
    }
    use(static_cast<Index>(label), 1.0);
    return;
  }
  const bool second_only = shard.targets.columns == 1;
  double sum = 0;
  for (Index position = 0; position < classes; ++position) {
    const double given = double_at(shard.targets, row, second_only ? 0 : position);
    const double share = second_only && position == 0 ? 1 - given : given;
    sum += share >= 0 ? share : std::numeric_limits<double>::infinity();
    if (share > 0) use(position, share);
  }
  if (std::abs(sum - 1) > kSumTolerance) {
    throw_bad_metric_row("the labels are not probabilities that add up to 1", shard.origin + row);
  }
}

[[gnu::always_inline]] inline Index most_likely_class(const Shard& shard, Index row) {
  Index best = 0;
  double highest = -std::numeric_limits<double>::infinity();
  for (Index position = 0; position < shard.features.columns; ++position) {
    const double value = double_at(shard.features, row, position);
    if (std::isnan(value)) throw_bad_metric_row("a prediction is NaN", shard.origin + row);
    best += static_cast<Index>(value > highest) * (position - best);
    highest = std::max(highest, value);
  }
  return best;
}

std::optional<double> class_auc(const RowData& data, Index chosen, bool fractional,
                                const Executor& executor) {
  const auto source = [&](Index first, Index end, std::vector<RankedRow>& out) {
    const Shard shard{data, {first, end - first}};
    for_each_weighted_row(shard, [&](Index row, double weight) {
      double score = double_at(data.features, row, chosen);
      // The log-odds still tell rows apart where the probability has rounded to 1.
      if (data.features.columns == 2) {
        const double other = double_at(data.features, row, 1 - chosen);
        score = score == other ? 0 : score - other;
      }
      for_each_share(shard, row, fractional, [&](Index position, double share) {
        out.push_back({score, weight * share * (2 * static_cast<double>(position == chosen) - 1)});
      });
    });
  };
  return area_under_roc(data.features.rows, source, executor);
}

std::optional<double> mean_auc(const RowData& data, bool fractional, const Executor& executor) {
  const Index classes = data.features.columns;
  if (classes == 2) return class_auc(data, 1, fractional, executor);
  double sum = 0;
  double count = 0;
  for (Index chosen = 0; chosen < classes; ++chosen) {
    if (const std::optional<double> auc = class_auc(data, chosen, fractional, executor)) {
      sum += *auc;
      ++count;
    }
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

ClassificationMetrics measure_classification(const MatrixView& log_probabilities,
                                             const MatrixView& labels,
                                             const MetricOptions& options) {
  const MetricRows rows(log_probabilities, labels, options);
  const Index classes = log_probabilities.columns;
  const bool fractional = options.fractional_labels;
  const Dataset data = rows.dataset();
  const Index columns = data.shape().target_columns;
  if (fractional ? columns != classes && (columns != 1 || classes != 2) : columns != 1) {
    throw InputError(fmt::format("{} columns of labels do not suit {} classes", columns, classes));
  }
  const bool confusion =
      options.detailed && classes <= ClassificationMetrics::kMostConfusionClasses;
  const double least = std::log(std::numeric_limits<double>::denorm_min());
  constexpr Index kSums = 3;
  const auto kernel = [=](const Shard& shard, Span partial) {
    std::array<double, 2> wrong_and_right = {};  // Indexed, since a branch would be a guess.
    double loss = 0;
    for_each_weighted_row(shard, [&](Index row, double weight) {
      const Index predicted = most_likely_class(shard, row);
      for_each_share(shard, row, fractional, [&](Index actual, double share) {
        const double value = double_at(shard.features, row, actual);
        wrong_and_right[static_cast<std::size_t>(actual == predicted)] += weight * share;
        loss -= weight * share * (std::isinf(value) ? least : value);
        if (confusion) partial[kSums + actual * classes + predicted] += weight * share;
      });
    });
    add_to(partial.first(kSums),
           Vector{wrong_and_right[0] + wrong_and_right[1], wrong_and_right[1], loss});
  };
  const Vector sums =
      data.reduce({.size = kSums + (confusion ? classes * classes : 0),
                   .nanoseconds_per_row = kNanosecondsPerClass * static_cast<double>(classes),
                   .kernel = kernel});
  require_some_weight(sums[0]);
  return {
      .rows = data.shape().rows,
      .accuracy = sums[1] / sums[0],
      .nll = sums[2] / sums[0],
      .auc = options.detailed ? mean_auc(rows.views(), fractional, rows.executor()) : std::nullopt,
      .confusion = Vector(sums.begin() + kSums, sums.end())};
}

}  // namespace

ClassificationMetrics classification_metrics(const MatrixView& log_probabilities,
                                             const MatrixView& labels,
                                             const MetricOptions& options) {
  return Peers(options.runtime).together([&] {
    return measure_classification(log_probabilities, labels, options);
  });
}

}  // namespace ogive
