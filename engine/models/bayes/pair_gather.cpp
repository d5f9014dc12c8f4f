#include <algorithm>
#include <cmath>

#include "engine/models/bayes/gaussian_common.h"
#include "engine/models/bayes/pair_moments.h"
#include "kernels/class_scatter.h"
#include "kernels/gram.h"

namespace ogive::bayes {

void PairMoments::gather_class(const Shard& shard, const double* weights, Index anchor,
                               Span cell) const {
  // Long enough for the Gram kernel to run at full speed.
  constexpr Index kTileRows = 256;
  const Index stride = kernels::gram_stride(terms());
  Buffer<double> totals(stride * stride, 0.0);
  double* centre = cell.data();
  columns().pack(shard.features, {anchor, 1}, centre, width(), 1);
  kernels::Gram job{
      .features = shard.features, .centre = centre, .weights = weights, .totals = totals.data()};
  if (!pairwise() && !shard.features.is_sparse() && columns().is_all()) {
    Buffer<double> scratch(kernels::gram_scratch(job));
    kernels::add_gram(job, shard.rows, scratch.data());
  } else {
    Buffer<double> tile(kTileRows * terms());
    job = {.features = MatrixView::row_major(tile.data(), kTileRows, terms()),
           .with_ones = false,
           .totals = totals.data()};
    Buffer<double> scratch(kernels::gram_scratch(job));
    for (Index first = 0; first < shard.rows.count; first += kTileRows) {
      const Index count = std::min(kTileRows, shard.rows.count - first);
      columns().pack(shard.features, shard.rows.part(first, count), tile.data(), terms(), 1);
      for (Index row = 0; row < count; ++row) {
        double* z = &tile[row * terms()];
        for (Index slot = 0; slot < width(); ++slot) {
          if (std::isnan(centre[slot])) centre[slot] = z[slot];
          const bool missing = pairwise() && std::isnan(z[slot]);
          z[slot] = missing ? 0 : z[slot] - centre[slot];
          z[indicator(slot)] = missing ? 0 : 1;
        }
      }
      job.weights = weights == nullptr ? nullptr : weights + first;
      kernels::add_gram(job, {0, count}, scratch.data());
    }
    std::replace_if(
        centre, centre + width(), [](double value) { return std::isnan(value); }, 0);
  }
  for (Index term = 0; term < terms(); ++term) {
    for (Index other = term; other < terms(); ++other) {
      cell[at(term, other)] = cell[at(other, term)] = totals[term * stride + other];
    }
  }
}

void PairMoments::gather_by_class(const Batch& batch, Span cells) const {
  // A counting sort by class, without the rows of weight 0.
  std::vector<Index> ends(classes() + 1);
  const bool weighted = batch.row_weights != nullptr;
  if (weighted) {
    for (Index position = 0; position < batch.rows.count; ++position) {
      ends[batch.classes[position] + 1] += batch.row_weights[position] > 0 ? 1 : 0;
    }
  }
  for (Index k = 0; k < classes(); ++k) {
    ends[k + 1] += ends[k] + (weighted ? 0 : static_cast<Index>(batch.totals[k]));
  }
  Buffer<Index> picks(ends.back());
  Buffer<double> weights(weighted ? picks.size() : 0);
  for (Index position = 0; position < batch.rows.count; ++position) {
    if (batch.weight(position) == 0) continue;
    const Index place = ends[batch.classes[position]]++;
    picks[place] = batch.rows[position];
    if (weighted) weights[place] = batch.row_weights[position];
  }

  const std::vector<Index> anchors = anchor_rows(batch);
  Vector part(cell_size());
  for (Index k = 0, first = 0; k < classes(); first = ends[k++]) {
    if (anchors[k] < 0) continue;
    const Shard shard{batch, {0, ends[k] - first, &picks[first]}, batch.origin};
    gather_class(shard, weighted ? &weights[first] : nullptr, batch.rows[anchors[k]], part);
    absorb_checked(batch, cells.subspan(k * cell_size(), cell_size()), part);
  }
}

void PairMoments::gather_narrow(const Batch& batch, Span cells) const {
  const kernels::ScatterLayout layout(width());
  const std::vector<Index> anchors = anchor_rows(batch);
  Buffer<double> all(classes() * layout.size);
  for (Index k = 0; k < classes(); ++k) {
    if (anchors[k] < 0) continue;
    std::fill_n(&all[k * layout.size], layout.roots, 0.0);
    columns().pack(batch.features, batch.rows.part(anchors[k], 1),
                   &all[k * layout.size + layout.centre], width(), 1);
  }
  columns().for_each_tile(
      batch, [&](const kernels::ClassRows& tile) { kernels::add_scatter(tile, all.data()); });
  Vector part(cell_size());
  for (Index k = 0; k < classes(); ++k) {
    if (anchors[k] < 0) continue;
    double* own = &all[k * layout.size];
    kernels::finish_scatter(width(), own);
    for (Index i = 0; i < width(); ++i) {
      part[i] = own[layout.centre + i];
      part[at(i, width())] = part[at(width(), i)] = own[layout.sums + i];
      for (Index j = i; j < width(); ++j)
        part[at(i, j)] = part[at(j, i)] = own[layout.products + i * layout.run + j];
    }
    part[at(width(), width())] = batch.totals[k];
    absorb_checked(batch, cells.subspan(k * cell_size(), cell_size()), part);
  }
}

void PairMoments::absorb_checked(const Batch& batch, Span cell, Span part) const {
  for (Index slot = 0; slot < width(); ++slot) {
    if (std::isfinite(part[at(slot, slot)])) continue;
    columns().reject_infinity(batch, batch.row_weights);
    if (!pairwise()) throw NeedsPairwise();
    break;
  }
  absorb(cell, part);
}

void PairMoments::gather(const Batch& batch, Span cells) const {
  // Wider rows leave L1, and give the Gram kernel enough arithmetic to hide its reads.
  constexpr Index kMostNarrowColumns = 96;
  if (pairwise() || width() > kMostNarrowColumns) return gather_by_class(batch, cells);
  gather_narrow(batch, cells);
}

}  // namespace ogive::bayes
