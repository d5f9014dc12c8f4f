#include "engine/models/bayes/diagonal_moments.h"

#include <algorithm>
#include <cmath>

#include "engine/models/bayes/gaussian_common.h"

namespace ogive::bayes {

void DiagonalMoments::add(double* column, double weight, double mean, double squares) const {
  if (weight <= 0) return;
  const double gap = mean - column[width()];
  const double share = weight / (column[0] + weight);
  column[2 * width()] += squares + (column[0] > 0 ? gap * gap * column[0] * share : 0);
  column[width()] += gap * share;
  column[0] += weight;
}

void DiagonalMoments::gather(const Batch& batch, Span cells) const {
  using namespace kernels;
  const Index run = padded_columns(width());
  const std::vector<Index> anchors = anchor_rows(batch);
  Buffer<double> moments;
  const auto at = [&](Index k, MomentRun which) {
    return &moments[(k * moment_runs + which) * run];
  };
  const auto is_finite_after = [&](const auto& kernel) {
    moments.assign(classes() * moment_runs * run, 0.0);
    for (Index k = 0; k < classes(); ++k) {
      if (anchors[k] < 0) continue;
      columns().pack(batch.features, batch.rows.part(anchors[k], 1), at(k, shift_run), run, 1);
    }
    columns().for_each_tile(batch, [&](const ClassRows& tile) { kernel(tile, moments.data()); });
    return std::ranges::all_of(anchors, [&, k = 0](Index /*anchor*/) mutable {
      const double* squares = at(k++, square_run);
      return std::all_of(squares, squares + width(), [](double sum) { return std::isfinite(sum); });
    });
  };
  // Rows are first taken to be complete, which halves the stores.
  const bool complete = is_finite_after(add_moments);
  if (!complete && !is_finite_after(add_observed_moments)) {
    columns().reject_infinity(batch, batch.row_weights);
  }
  for (Index k = 0; k < classes(); ++k) {
    for (Index slot = 0; slot < width() && anchors[k] >= 0; ++slot) {
      const double weight = complete ? batch.totals[k] : at(k, weight_run)[slot];
      const double sum = at(k, sum_run)[slot];
      add(&cells[k * cell_size() + slot], weight, at(k, shift_run)[slot] + sum / weight,
          std::max(at(k, square_run)[slot] - sum * (sum / weight), 0.0));
    }
  }
}

void DiagonalMoments::merge(Span cell, ConstSpan later) const {
  for (Index slot = 0; slot < width(); ++slot) {
    add(&cell[slot], later[slot], later[width() + slot], later[2 * width() + slot]);
  }
}

void DiagonalMoments::adopt(const Factor& source, ConstSpan from, double weight, Span cell) const {
  const Index run = source.columns().size();
  for (Index slot = 0; slot < width(); ++slot) {
    const Index old = source.columns().slot(columns()[slot]);
    if (old < 0) continue;
    if (source.distribution() == Distribution::gaussian) {
      add(&cell[slot], from[old], from[run + old], from[2 * run + old]);
    } else {
      // The column looked Bernoulli while it had only shown 0 and 1.
      const double observed = weight - from[run + old];
      const double mean = from[old] / observed;
      add(&cell[slot], observed, mean, from[old] * (1 - mean));
    }
  }
}

}  // namespace ogive::bayes
