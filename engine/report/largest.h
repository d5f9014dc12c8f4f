// Choosing what to show of more than a report has room for.
#pragma once

#include <algorithm>
#include <cmath>

#include "engine/runtime/buffer.h"

namespace ogive {

/// Of the positions below `count`, the `most` with the greatest `size(position)`, from the
/// greatest. A tie goes to the first.
template <class Size>
std::vector<Index> largest_positions(Index count, Index most, const Size& size) {
  std::vector<std::pair<double, Index>> best;
  for (Index at = 0; at < count && most > 0; ++at) {
    const std::pair<double, Index> entry(-size(at), at);
    if (std::ssize(best) == most && entry >= best.back()) continue;
    if (std::ssize(best) == most) best.pop_back();
    best.insert(std::ranges::upper_bound(best, entry), entry);
  }
  std::vector<Index> positions(best.size());
  std::ranges::transform(best, positions.begin(), &std::pair<double, Index>::second);
  return positions;
}

/// In their own order if all fit, and otherwise from the largest effect, weight times unit, in any
/// row of `weights`.
inline std::vector<Index> terms_to_show(ConstSpan weights, ConstSpan units, Index most) {
  const Index columns = std::ssize(units);
  return largest_positions(columns, most, [&](Index term) {
    double effect = 0;
    for (Index at = term; at < std::ssize(weights) && columns > most; at += columns) {
      effect = std::max(effect, std::abs(weights[at] * units[term]));
    }
    return effect;
  });
}

}  // namespace ogive
