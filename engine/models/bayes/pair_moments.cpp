#include "engine/models/bayes/pair_moments.h"

#include <algorithm>
#include <utility>

#include "kernels/vectors.h"

namespace ogive::bayes {

// d becomes d - shift o: an operation on the rows of the matrix, and the same on its columns.
void PairMoments::recentre(Span cell, ConstSpan centre) const {
  Vector shifts(width());
  for (Index slot = 0; slot < width(); ++slot) {
    shifts[slot] = centre[slot] - std::exchange(cell[slot], centre[slot]);
    kernels::add_scaled(-shifts[slot], &cell[at(indicator(slot), 0)], &cell[at(slot, 0)], terms());
  }
  for (Index term = 0; term < terms(); ++term) {
    double* row = &cell[at(term, 0)];
    if (!pairwise()) kernels::add_scaled(-row[width()], shifts.data(), row, width());
    for (Index slot = 0; slot < width() && pairwise(); ++slot) {
      row[slot] -= shifts[slot] * row[width() + slot];
    }
  }
}

void PairMoments::absorb(Span cell, Span later) const {
  Vector mean(width());
  for (Index slot = 0; slot < width(); ++slot) {
    const Index count = at(indicator(slot), indicator(slot));
    const Index sum = at(slot, indicator(slot));
    const double base = cell[count] > 0 ? cell[slot] : later[slot];
    const double weight = cell[count] + later[count];
    const double excess = cell[sum] + later[sum] + later[count] * (later[slot] - base);
    mean[slot] = weight > 0 ? base + excess / weight : 0;
  }
  recentre(cell, mean);
  recentre(later, mean);
  kernels::add_scaled(1, &later[width()], &cell[width()], terms() * terms());
}

void PairMoments::merge(Span cell, ConstSpan later) const {
  Vector copy(later.begin(), later.end());
  absorb(cell, copy);
}

void PairMoments::adopt(const Factor& source, ConstSpan from, double /*weight*/, Span cell) const {
  if (source.distribution() != distribution()) return;
  const auto& narrower = static_cast<const PairMoments&>(source);
  const auto old = [&](Index term) {
    return term < width() ? term : narrower.indicator(term - width());
  };
  std::copy_n(from.begin(), width(), cell.begin());
  for (Index term = 0; term < terms(); ++term) {
    for (Index other = 0; other < terms(); ++other) {
      cell[at(term, other)] = from[narrower.at(old(term), old(other))];
    }
  }
}

}  // namespace ogive::bayes
