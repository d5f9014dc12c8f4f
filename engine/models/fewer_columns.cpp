#include "engine/models/fewer_columns.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "engine/data/column_counts.h"
#include "engine/data/in_order.h"
#include "engine/objectives/regression/problem.h"
#include "engine/objectives/triangular_factor.h"
#include "engine/runtime/peers.h"
#include "kernels/gram.h"

namespace ogive {
namespace {

// A solver reads its vectors some tens of times for each pass over the entries.
constexpr Index kEntriesPerParameter = 10;
// Copying pays if it leaves at most this share of the columns.
constexpr double kWorthwhileShare = 0.7;
constexpr Index kMostSpanRows = 4000;
// The basis is orthonormal to about the rounding unit over the least pivot.
constexpr double kLeastSpanPivot = 1e-6;

// An original column's weight is `share` times that of the new column `source`.
struct Link {
  Index column;
  Index source;
  double share;
};

class Compactor {
 public:
  Compactor(const Vector& counts, double least_count) : new_column_(counts.size(), -1) {
    for (Index column = 0; column < std::ssize(counts); ++column) {
      if (counts[column] < least_count) continue;
      new_column_[column] = static_cast<std::int32_t>(matrix.columns);
      links.push_back({column, matrix.columns++, 1});
    }
    matrix.starts.push_back(0);
  }

  void add_row(const MatrixView& features, Index row) {
    const std::size_t first_link = links.size();
    double length = 0;
    kernels::for_each_entry(features, {row, 1}, [&](Index, Index column, double value) {
      usable &= std::abs(value) < 1e100 && (value == 0 || std::abs(value) > 1e-100);
      if (new_column_[column] >= 0) return append(new_column_[column], value);
      if (value != 0) links.push_back({column, matrix.columns, value});
      length += value * value;
    });
    if (links.size() > first_link) {
      length = std::sqrt(length);
      for (std::size_t at = first_link; at < links.size(); ++at) links[at].share /= length;
      append(matrix.columns++, length);
    }
    matrix.starts.push_back(std::ssize(matrix.values));
    ++matrix.rows;
  }

  OwnedMatrix matrix;
  std::vector<Link> links;
  /// Errors about extreme values must name the original columns.
  bool usable = true;

 private:
  void append(Index column, double value) {
    matrix.indices.push_back(static_cast<std::int32_t>(column));
    matrix.values.push_back(value);
  }

  std::vector<std::int32_t> new_column_;
};

}  // namespace

std::optional<FewerColumns> drop_idle_columns(const Dataset& data, Index outputs, bool rotate) {
  const DataShape& shape = data.shape();
  if (shape.entries > kEntriesPerParameter * outputs * shape.columns) return std::nullopt;
  Compactor compactor(count_stored(data), rotate ? 2 : 1);
  const Index most_columns = compactor.matrix.columns + (rotate ? shape.rows : 0);
  if (static_cast<double>(most_columns) > kWorthwhileShare * static_cast<double>(shape.columns))
    return std::nullopt;
  const auto own_entries =
      static_cast<Index>(std::ceil(shape.entries_per_row() * static_cast<double>(data.own_rows())));
  compactor.matrix.indices.reserve(own_entries);
  compactor.matrix.values.reserve(own_entries);
  visit_in_order(data, [&](const Shard& shard) {
    for (Index at = 0; at < shard.rows.count; ++at)
      compactor.add_row(shard.features, shard.rows[at]);
  });
  if (Peers(data.ranks()).any(!compactor.usable)) return std::nullopt;
  const auto expand = [links = std::move(compactor.links), columns = shape.columns](
                          ConstSpan weights, Index count) {
    Vector all(count * columns);
    for (Index k = 0; k < count; ++k) {
      const ConstSpan own = weights.subspan(k * (std::ssize(weights) / count));
      for (const Link& link : links) all[k * columns + link.column] = link.share * own[link.source];
    }
    return all;
  };
  return FewerColumns{std::move(compactor.matrix), expand};
}

// With X X' = L L', the rows of L are the coordinates, and weights u on them are X' (X X')^-1 L u.
std::optional<FewerColumns> span_of_rows(const MatrixView& features, const Executor& executor) {
  const Index rows = features.rows;
  if (rows < 2 || rows > kMostSpanRows || 5 * rows > 4 * features.columns) return std::nullopt;
  MatrixView transposed = features;
  std::swap(transposed.rows, transposed.columns);
  std::swap(transposed.row_stride, transposed.column_stride);
  const Dataset columns({transposed}, executor);
  const Index stride = kernels::gram_stride(rows);
  const auto kernel = [](const Shard& shard, Span partial) {
    const kernels::Gram job{
        .features = shard.features, .with_ones = false, .totals = partial.data()};
    Buffer<double> scratch(kernels::gram_scratch(job));
    kernels::add_gram(job, shard.rows, scratch.data());
  };
  const auto factor = std::make_shared<TriangularFactor>(TriangularFactor::cholesky(
      columns.reduce({stride * stride, static_cast<double>(rows * (20 + rows)) / 40, kernel}), rows,
      executor));
  if (!factor->dependent().empty() || factor->least_pivot() < kLeastSpanPivot) return std::nullopt;

  OwnedMatrix coordinates{.rows = rows,
                          .columns = rows,
                          .values = Buffer<double>(rows * rows, 0),
                          .column_major = true};
  for (Index column = 0; column < rows; ++column) {
    for (Index row = column; row < rows; ++row)
      coordinates.values[column * rows + row] = factor->root(column, row);
  }
  const auto expand = [=](ConstSpan weights, Index outputs) {
    Vector mixes(outputs * rows);
    for (Index k = 0; k < outputs; ++k) {
      for (Index column = 0; column < rows; ++column) {
        for (Index row = column; row < rows; ++row) {
          mixes[k * rows + row] += factor->root(column, row) * weights[k * rows + column];
        }
      }
      factor->solve(Span(mixes).subspan(k * rows, rows), 0);
    }
    const Vector zeros(outputs);
    Vector all(outputs * transposed.rows);
    columns.for_each(0.3 * static_cast<double>(outputs * rows), [&](const Shard& shard) {
      const kernels::Sweep job{.features = transposed,
                               .scores = {outputs, rows},
                               .weights = mixes.data(),
                               .intercepts = zeros.data()};
      regression::run_sweep(job, shard, [&](const kernels::Block& block) {
        for (Index k = 0; k < outputs; ++k) {
          std::copy_n(block.scores + k * kernels::kBlockStride, block.rows.count,
                      &all[k * transposed.rows + block.rows.first]);
        }
      });
    });
    return all;
  };
  return FewerColumns{std::move(coordinates), expand};
}

}  // namespace ogive
