#include "engine/report/html/contour.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ogive::html {

// The grid gets a ring of nodes that are below every level, so that all loops close. Node n has
// edge 2n to its right, and edge 2n + 1 above it.
std::vector<Points> loops_above(ConstSpan xs, ConstSpan ys, ConstSpan field, double level) {
  const Index width = std::ssize(xs) + 2;
  const Index height = std::ssize(ys) + 2;
  Vector excess(width * height, -1);
  for (Index at = 0; at < std::ssize(field); ++at) {
    excess[(at / (width - 2) + 1) * width + at % (width - 2) + 1] = field[at] - level;
  }
  const auto position = [&](Index node) {
    return Point{xs[std::clamp<Index>(node % width - 1, 0, width - 3)],
                 ys[std::clamp<Index>(node / width - 1, 0, height - 3)]};
  };

  // Going round a cell, each edge that leaves the region is joined to the next that enters it.
  std::vector<Index> next(2 * excess.size(), -1);
  for (Index node = 0; node + width + 1 < width * height; ++node) {
    const std::array corners = {node, node + 1, node + width + 1, node + width};
    const std::array edges = {2 * node, 2 * node + 3, 2 * (node + width), 2 * node + 1};
    const auto inside = [&](std::size_t corner) { return excess[corners[corner % 4]] > 0; };
    for (std::size_t side = 0; side < 4; ++side) {
      if (!inside(side) || inside(side + 1)) continue;
      std::size_t entry = side + 1;
      while (!inside(entry + 1)) ++entry;
      next[edges[side]] = edges[entry % 4];
    }
  }

  std::vector<Points> loops;
  for (Index start = 0; start < std::ssize(next); ++start) {
    if (next[start] < 0) continue;
    Points& loop = loops.emplace_back();
    for (Index edge = start; next[edge] >= 0; edge = std::exchange(next[edge], -1)) {
      const Index from = edge / 2;
      const Index to = from + (edge % 2 == 0 ? 1 : width);
      const double share = excess[from] / (excess[from] - excess[to]);
      loop.push_back({std::lerp(position(from).x, position(to).x, share),
                      std::lerp(position(from).y, position(to).y, share)});
    }
  }
  return loops;
}

}  // namespace ogive::html
