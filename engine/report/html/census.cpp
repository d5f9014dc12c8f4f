#include "engine/report/html/census.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/models/columns.h"
#include "engine/runtime/random.h"

namespace ogive::html {
namespace {

// About 50 ms of work.
constexpr double kMostEntries = 8e6;
constexpr double kLeastRows = 50;
constexpr Index kMostSums = 2'000'000;
constexpr Index kSeed = 1;
// Wider rows are counts or the like, which lie near zero.
constexpr Index kMostCentredColumns = 10'000;

std::vector<Index> slot_starts(const TrainedModel& model) {
  std::vector<Index> starts(model.predictor->columns() + 1, 1);
  if (const BayesModel* bayes = model.predictor->bayes()) {
    const BayesLayout& layout = bayes->state().layout;
    for (std::size_t term = 0; term < layout.levels.size(); ++term) {
      starts[term] = std::max<Index>(layout.levels[term], 1);
    }
    if (model.encoder && !layout.combinations.empty()) {
      for (const TermBlock& block : model.encoder->blocks()) {
        if (block.kind == ColumnKind::category) starts[block.first] = block.levels;
      }
    }
  }
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), Index{0});
  return starts;
}

// Classes are kept apart in `groups`, as far as memory allows.
struct Sums {
  Sums(Span all, Index classes, Index groups, Index slots) {
    const auto take = [&](Index count) {
      return std::exchange(all, all.subspan(count)).first(count);
    };
    rows = take(classes);
    weights = take(classes);
    seen = take(groups);
    values = take(groups * slots);
    missing = take(groups * slots);
    squares = take(slots);
  }
  static Index size(Index classes, Index groups, Index slots) {
    return 2 * classes + groups + (2 * groups + 1) * slots;
  }

  Span rows, weights, seen, values, missing, squares;
};

void finish(const Sums& sums, Census& census) {
  const Index slots = std::ssize(sums.squares);
  census.means.resize(slots);
  census.deviations.resize(slots);
  census.separations.resize(sums.seen.size() > 1 ? slots : 0);
  for (Index slot = 0; slot < slots; ++slot) {
    double total = 0;
    double sum = 0;
    double between = 0;
    for (Index group = 0; group < std::ssize(sums.seen); ++group) {
      const double weight = sums.seen[group] - sums.missing[group * slots + slot];
      const double value = sums.values[group * slots + slot];
      if (weight <= 0) continue;
      total += weight;
      sum += value;
      between += value / weight * value;
    }
    if (total == 0) continue;
    const double mean = census.means[slot] = sum / total;
    const double variance = sums.squares[slot] / total - mean * mean;
    // Any less is rounding.
    if (!(variance > 1e-14 * mean * mean) || std::isinf(variance)) continue;
    census.deviations[slot] = std::sqrt(variance);
    if (sums.seen.size() > 1) census.separations[slot] = (between / total - mean * mean) / variance;
  }
}

}  // namespace

Census take_census(const TrainedModel& model, const Dataset& data, bool terms) {
  Census census{.starts = terms ? slot_starts(model) : std::vector<Index>{0}};
  const Index slots = census.starts.back();
  const Index classes = has_plain_classes(model) ? std::ssize(model.classes) : 1;
  const Index groups = model.predictor->coefficients() != nullptr
                           ? 1
                           : std::min(classes, std::max<Index>(kMostSums / (slots + 1), 2));
  const double width = data.shape().entries_per_row() + 8;
  const double share = terms ? std::min(1.0, std::max(kMostEntries / width, kLeastRows) /
                                                 static_cast<double>(data.shape().rows))
                             : 0;
  // Sums about zero would lose the variance of a column that is far from it.
  const bool centred =
      terms && data.shape().rows > 0 && data.shape().columns <= kMostCentredColumns;
  const Vector centre = centred ? sample_columns(data).centre : Vector();
  const auto kernel = [&](const Shard& shard, Span partial) {
    const Sums sums(partial, classes, groups, slots);
    for_each_labelled_row(model, shard, [&](Index row, Index label, double weight) {
      ++sums.rows[label];
      sums.weights[label] += weight;
      if (Random(kSeed, shard.origin + row).uniform() >= share) return;
      const Index first = label % groups * slots;
      sums.seen[label % groups] += weight;
      kernels::for_each_entry(shard.features, {row, 1}, [&](Index, Index term, double value) {
        Index slot = census.starts[term];
        const Index levels = census.starts[term + 1] - slot;
        if (std::isnan(value)) {
          if (levels == 1) sums.missing[first + slot] += weight;
          return;
        }
        if (levels > 1) {
          if (value < 0 || value >= static_cast<double>(levels)) return;
          slot += static_cast<Index>(std::exchange(value, 1));
        } else if (!centre.empty()) {
          value -= centre[term];
        }
        sums.values[first + slot] += weight * value;
        sums.squares[slot] += weight * value * value;
      });
    });
  };
  Vector all = data.reduce({.size = Sums::size(classes, groups, slots),
                            .nanoseconds_per_row = 5 + 4 * share * width,
                            .kernel = kernel});
  const Sums sums(all, classes, groups, slots);
  census.rows.assign(sums.rows.begin(), sums.rows.end());
  census.weights.assign(sums.weights.begin(), sums.weights.end());
  finish(sums, census);
  for (std::size_t term = 0; term < centre.size(); ++term) {
    if (census.starts[term + 1] == census.starts[term] + 1)
      census.means[census.starts[term]] += centre[term];
  }
  return census;
}

}  // namespace ogive::html
