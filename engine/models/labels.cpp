#include "engine/models/labels.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>

#include "engine/runtime/limits.h"
#include "kernels/vectors.h"

namespace ogive {
namespace {

constexpr Index kChunkRows = 512;
// Up to this many classes, comparing every label with each beats searching.
constexpr Index kFewClasses = 32;
// Probabilities that were stored as float32, or printed to four places, add up no better.
constexpr double kShareTolerance = 1e-3;

// Some rows' checked weights; null means ones.
struct Chunk {
  kernels::RowSet rows;
  const double* weights;

  [[nodiscard]] double weight(Index position) const {
    return weights != nullptr ? weights[position] : 1;
  }
};

template <class Use>
void for_each_chunk(const Shard& shard, const Use& use) {
  double weights[kChunkRows];
  for (Index first = 0; first < shard.rows.count; first += kChunkRows) {
    const kernels::RowSet rows =
        shard.rows.part(first, std::min(kChunkRows, shard.rows.count - first));
    if (!shard.weights.absent()) {
      kernels::gather(shard.weights, 0, rows, weights);
      for (Index at = 0; at < rows.count; ++at)
        check_row_weight(weights[at], shard.origin + rows[at]);
    }
    use(Chunk{rows, shard.weights.absent() ? nullptr : weights});
  }
}

[[noreturn]] void refuse_label(double label, Index row, std::string_view rule) {
  throw InputError(fmt::format("the label in row {} (counted from 0) is {}; {}", row, label, rule));
}

void require_labels(const Dataset& data) {
  if (data.shape().rows == 0) throw InputError("there are no rows to fit");
  if (data.shape().target_columns == 0) throw InputError("there are no labels to fit");
}

// A partial result: the number of classes, the inverse of the least weight, then labels and
// weights.
struct Tally {
  std::map<double, double> weights;
  double inverse_least = 0;

  void add(ConstSpan stored) {
    inverse_least = std::max(inverse_least, stored[1]);
    const auto count = static_cast<std::size_t>(stored[0]);
    for (std::size_t at = 2; at < std::min(2 + 2 * count, stored.size()); at += 2) {
      weights[stored[at]] += stored[at + 1];
    }
  }
  void store(Span stored) const {
    stored[0] = static_cast<double>(weights.size());
    stored[1] = inverse_least;
    auto entry = weights.begin();
    for (std::size_t at = 2; at < stored.size() && entry != weights.end(); at += 2, ++entry) {
      std::tie(stored[at], stored[at + 1]) = *entry;
    }
  }

  // Where every label is known already, as it soon is, nothing branches on the data.
  bool add_known(const double* labels, const Chunk& chunk) {
    if (std::ssize(weights) > kFewClasses) return false;
    double counts[kFewClasses];
    double* count = counts;
    for (const auto& entry : weights) {
      *count++ = kernels::sum_where_equal(labels, entry.first, nullptr, chunk.rows.count);
    }
    if (std::accumulate(counts, count, 0.0) != static_cast<double>(chunk.rows.count)) return false;
    count = counts;
    for (auto& entry : weights) {
      entry.second +=
          chunk.weights == nullptr
              ? *count++
              : kernels::sum_where_equal(labels, entry.first, chunk.weights, chunk.rows.count);
    }
    return true;
  }
};

// Holds at least `room` classes, and counts more than that if there are more.
Vector tally_classes(const Dataset& data, Index room) {
  const auto kernel = [&](const Shard& shard, Span partial) {
    Tally tally;
    tally.add(partial);
    double least = shard.weights.absent() ? 1 : std::numeric_limits<double>::infinity();
    for_each_chunk(shard, [&](const Chunk& chunk) {
      if (std::ssize(tally.weights) > room) return;
      double labels[kChunkRows];
      kernels::gather(shard.targets, 0, chunk.rows, labels);
      for (Index at = 0; at < chunk.rows.count && chunk.weights != nullptr; ++at) {
        least = std::min(least, chunk.weights[at] > 0 ? chunk.weights[at] : least);
      }
      // The first few rows usually show every class.
      constexpr Index kFirstRows = 16;
      for (Index at = 0; at < chunk.rows.count; ++at) {
        const Chunk rest{chunk.rows.part(at, chunk.rows.count - at),
                         chunk.weights != nullptr ? chunk.weights + at : nullptr};
        if ((at == 0 || at == kFirstRows) && tally.add_known(labels + at, rest)) break;
        if (!std::isfinite(labels[at])) {
          refuse_label(labels[at], shard.origin + chunk.rows[at], "labels must be finite");
        }
        tally.weights[labels[at] + 0.0] += chunk.weight(at);
      }
    });
    tally.inverse_least = std::max(tally.inverse_least, 1 / least);
    tally.store(partial);
  };
  const auto merge = [](Span earlier, ConstSpan later) {
    Tally tally;
    tally.add(earlier);
    tally.add(later);
    tally.store(earlier);
  };
  return data.reduce({2 + 2 * (room + 1), room > kFewClasses ? 30.0 : 1.0, kernel, merge});
}

}  // namespace

void check_total_weight(double total) {
  if (!(total > 0)) throw InputError("every row has the weight zero; there is nothing to fit");
  if (!std::isfinite(total))
    throw InputError("the row weights add up to infinity; scale them down");
}

void check_row_weight(double weight, Index row) {
  if (weight >= 0 && weight <= std::numeric_limits<double>::max()) return;
  throw InputError(fmt::format(
      "the weight of row {} (counted from 0) is {}; weights must be finite and not negative", row,
      weight));
}

ClassTotals count_classes(const Dataset& data) {
  require_labels(data);
  if (data.shape().target_columns != 1) {
    throw InputError(
        fmt::format("the labels must be one column, not {}", data.shape().target_columns));
  }
  Vector stored = tally_classes(data, kFewClasses);
  if (stored[0] > kFewClasses)
    stored = tally_classes(data, std::min(kMostClasses, data.shape().rows));
  if (stored[0] > kMostClasses) {
    throw InputError(fmt::format(
        "the labels have more than {} different values, the limit for classes; for a measurement, "
        "use linear regression",
        kMostClasses));
  }
  Tally tally;
  tally.add(stored);
  ClassTotals totals{{}, {}, 1 / tally.inverse_least};
  for (const auto& [label, weight] : tally.weights) {
    if (weight == 0) continue;
    totals.classes.push_back(label);
    totals.weights.push_back(weight);
  }
  check_total_weight(std::accumulate(totals.weights.begin(), totals.weights.end(), 0.0));
  return totals;
}

ClassTotals sum_class_shares(const Dataset& data) {
  require_labels(data);
  const Index columns = data.shape().target_columns;
  const auto add_row = [&](const Shard& shard, Index row, double weight, Span partial) {
    double total = 0;
    for (Index column = 0; column < columns; ++column) {
      const double share = kernels::element(shard.targets, row, column);
      if (!(share >= 0 && share <= 1)) {
        refuse_label(share, shard.origin + row, "a fractional label must be from 0 to 1");
      }
      partial[columns == 1 ? 1 : column] += weight * share;
      total += share;
    }
    if (columns == 1) {
      partial[0] += weight * (1 - total);
    } else if (std::abs(total - 1) > kShareTolerance) {
      throw InputError(
          fmt::format("the fractional labels of row {} (counted from 0) add up to {}, not 1",
                      shard.origin + row, total));
    }
  };
  const auto kernel = [&](const Shard& shard, Span partial) {
    for_each_chunk(shard, [&](const Chunk& chunk) {
      for (Index at = 0; at < chunk.rows.count; ++at)
        add_row(shard, chunk.rows[at], chunk.weight(at), partial);
    });
  };
  ClassTotals totals{Vector(std::max<Index>(columns, 2)), {}, 0};
  std::iota(totals.classes.begin(), totals.classes.end(), 0.0);
  totals.weights =
      data.reduce({std::ssize(totals.classes), 3.0 * static_cast<double>(columns), kernel});
  check_total_weight(std::accumulate(totals.weights.begin(), totals.weights.end(), 0.0));
  return totals;
}

TargetTotals sum_targets(const Dataset& data) {
  require_labels(data);
  const Index columns = data.shape().target_columns;
  const Vector ones(kChunkRows, 1);
  const auto kernel = [&](const Shard& shard, Span partial) {
    for_each_chunk(shard, [&](const Chunk& chunk) {
      const Index count = chunk.rows.count;
      partial.back() +=
          kernels::dot(ones.data(), chunk.weights != nullptr ? chunk.weights : ones.data(), count);
      for (Index column = 0; column < columns; ++column) {
        double values[kChunkRows];
        double weighted[kChunkRows];
        kernels::gather(shard.targets, column, chunk.rows, values);
        for (Index at = 0; at < count; ++at) weighted[at] = chunk.weight(at) * values[at];
        partial[column] += kernels::dot(weighted, ones.data(), count);
        partial[columns + column] += kernels::dot(weighted, values, count);
        if (std::isfinite(partial[columns + column])) continue;
        const double* const worst = std::max_element(
            values, values + count,
            [](double a, double b) { return !std::isnan(a) && !(std::abs(a) >= std::abs(b)); });
        refuse_label(*worst, shard.origin + chunk.rows[worst - values],
                     "labels must be finite, and so must the sum of their squares");
      }
    });
  };
  const Vector sums = data.reduce({2 * columns + 1, static_cast<double>(columns), kernel});
  return {sums.back(),
          {sums.begin(), sums.begin() + columns},
          {sums.begin() + columns, sums.end() - 1}};
}

}  // namespace ogive
