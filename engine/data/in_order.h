// For work that cannot be split.
#pragma once

#include <tuple>

#include "engine/data/dataset.h"

namespace ogive {

/// Shows this rank's shards to `visitor` one at a time, from the first row to the last.
inline void visit_in_order(const Dataset& data, const ShardVisitor& visitor) {
  const auto kernel = [&](const Shard& shard, Span /*nothing*/) { visitor(shard); };
  std::ignore = data.reduce({.nanoseconds_per_row = 0, .kernel = kernel}, /*parts=*/1);
}

}  // namespace ogive
