#include "engine/models/bayes/survey.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "engine/data/row_values.h"
#include "engine/models/bayes/combinations.h"
#include "engine/runtime/limits.h"
#include "engine/runtime/peers.h"

namespace ogive::bayes {
namespace {

// A sparse matrix with fewer stored values than this holds counts, unless one is negative.
constexpr double kCountDensity = 0.25;

bool is_used(const Shard& shard, Index position) {
  return row_weight(shard, shard.rows[position]) != 0;
}

void keep_larger(Span earlier, ConstSpan later) {
  for (std::size_t at = 0; at < earlier.size(); ++at)
    earlier[at] = std::max(earlier[at], later[at]);
}

// For each column, the largest `measure(value)`, or 0. Once a column has reached `enough`,
// a dense one is read no further.
template <class Measure>
Vector largest(const Dataset& data, const ColumnSet& columns, double enough,
               const Measure& measure) {
  constexpr Index kRowsAtOnce = 64;
  const auto kernel = [&](const Shard& shard, Span most) {
    const auto see = [&](const Shard& part, Index position, Index slot, double value) {
      if (measure(value) > most[slot] && is_used(part, position)) most[slot] = measure(value);
    };
    if (shard.features.is_sparse()) {
      kernels::for_each_entry(shard.features, shard.rows,
                              [&](Index position, Index column, double value) {
                                if (const Index slot = columns.slot(column); slot >= 0)
                                  see(shard, position, slot, value);
                              });
      return;
    }
    std::vector<Index> open(columns.size());
    std::iota(open.begin(), open.end(), 0);
    std::array<double, kRowsAtOnce> values{};
    for (Index first = 0; first < shard.rows.count && !open.empty(); first += kRowsAtOnce) {
      const Shard part = shard.part(first, std::min(kRowsAtOnce, shard.rows.count - first));
      std::erase_if(open, [&](Index slot) {
        kernels::gather(part.features, columns[slot], part.rows, values.data());
        for (Index row = 0; row < part.rows.count; ++row) see(part, row, slot, values[row]);
        return most[slot] >= enough;
      });
    }
  };
  if (columns.size() == 0) return {};
  return data.reduce({columns.size(), 0.3 * data.shape().entries_per_row(), kernel, keep_larger});
}

ColumnSet columns_with(const BayesLayout& layout, Distribution distribution) {
  std::vector<Index> columns;
  for (Index column = 0; column < layout.columns(); ++column) {
    if (layout.distributions[column] == distribution) columns.push_back(column);
  }
  return {std::move(columns), layout.columns()};
}

constexpr double kNotBinary = 1;
constexpr double kNegative = 2;

double kind_of(double value) {
  return value < 0 ? kNegative : value > 0 && value != 1 ? kNotBinary : 0;
}

// The largest kind in a sparse matrix. Values are read one by one only where a vectorized look at
// a shard does not settle it.
double largest_kind(const Dataset& data) {
  const auto kernel = [](const Shard& shard, Span kind) {
    const MatrixView& x = shard.features;
    if (x.values == nullptr) return;
    const Index first = kernels::row_start(x, shard.rows.first);
    const Index count = kernels::row_start(x, shard.rows.first + shard.rows.count) - first;
    const auto obeys = [&](bool binary) {
      return kernels::with_real_type(x, [&](const auto* values) {
        return kernels::screen_counts(x.type, values + first, count, {binary}, nullptr);
      });
    };
    const double most = !obeys(false) ? kNegative : obeys(true) ? 0 : kNotBinary;
    for (Index row = 0; row < shard.rows.count && kind[0] < most; ++row) {
      if (!is_used(shard, row)) continue;
      kernels::for_each_entry(x, shard.rows.part(row, 1), [&](Index, Index, double value) {
        kind[0] = std::max(kind[0], kind_of(value));
      });
    }
  };
  return data.reduce({1, 0.5 * data.shape().entries_per_row(), kernel, keep_larger})[0];
}

void choose_distributions(const Dataset& data, BayesLayout& layout) {
  const ColumnSet open = columns_with(layout, Distribution::automatic);
  const DataShape& shape = data.shape();
  if (shape.sparse && open.is_all() &&
      shape.entries_per_row() < kCountDensity * static_cast<double>(shape.columns)) {
    if (const double kind = largest_kind(data); kind < kNegative) {
      layout.distributions.assign(shape.columns,
                                  kind == 0 ? Distribution::bernoulli : Distribution::multinomial);
      return;
    }
  }
  const Vector kinds = largest(data, open, kNotBinary, kind_of);
  for (Index slot = 0; slot < open.size(); ++slot) {
    layout.distributions[open[slot]] =
        kinds[slot] > 0 ? Distribution::gaussian : Distribution::bernoulli;
  }
}

Vector find_combinations(const Dataset& data, const ColumnSet& columns) {
  Combinations all(columns.size());
  std::mutex mutex;
  data.for_each(50 + 3 * static_cast<double>(columns.size()), [&](const Shard& shard) {
    Combinations own(columns.size());
    columns.for_each_row(shard.features, shard.rows, [&](Index position, const double* values) {
      if (!is_used(shard, position)) return;
      for (Index slot = 0; slot < columns.size(); ++slot) {
        if (std::isinf(values[slot])) columns.reject(shard, position, slot, values[slot], "finite");
      }
      own.add(values);
    });
    const std::lock_guard lock(mutex);
    all.add_all(own.rows());
  });
  for (const Vector& rows : Peers(data.ranks()).gather(all.rows())) all.add_all(rows);
  return all.sorted_rows();
}

}  // namespace

Distribution asked_distribution(const BayesOptions& options, Index column) {
  if (options.family == BayesFamily::joint) return Distribution::categorical;
  const Distribution asked =
      by_column(options.distributions, column,
                options.binarize ? Distribution::bernoulli : Distribution::automatic);
  const bool gaussian = asked == Distribution::automatic && options.family == BayesFamily::gaussian;
  return gaussian ? Distribution::gaussian : asked;
}

BayesLayout survey(const BayesState& state, const Dataset& data) {
  const BayesOptions& options = state.options;
  const Index width = data.shape().columns;
  BayesLayout layout{.distributions = std::vector(width, Distribution::gaussian),
                     .levels = std::vector<Index>(width)};
  if (width == 0) return layout;
  if (options.family == BayesFamily::joint) {
    layout.distributions.assign(width, Distribution::categorical);
    layout.combinations = find_combinations(data, columns_with(layout, Distribution::categorical));
    return layout;
  }
  for (Index column = 0; column < width; ++column) {
    Distribution& chosen = layout.distributions[column];
    chosen = asked_distribution(options, column);
    if (chosen != Distribution::automatic) continue;
    // A column that has shown only 0 and 1 may yet show more.
    const Distribution earlier = by_column(state.layout.distributions, column, chosen);
    if (earlier != Distribution::bernoulli) chosen = earlier;
  }
  choose_distributions(data, layout);
  const ColumnSet coded = columns_with(layout, Distribution::categorical);
  const Vector codes = largest(data, coded, kMostBayesLevels,
                               [](double code) { return code < kMostBayesLevels ? code : 0; });
  for (Index slot = 0; slot < coded.size(); ++slot) {
    layout.levels[coded[slot]] = std::max(static_cast<Index>(codes[slot]) + 1,
                                          by_column<Index>(options.min_levels, coded[slot], 0));
  }
  return layout;
}

}  // namespace ogive::bayes
