// How full a sparse matrix's columns are.
#pragma once

#include "engine/data/dataset.h"

namespace ogive {

/// For each column, the number of rows that store a value in it.
inline Vector count_stored(const Dataset& data) {
  const auto kernel = [](const Shard& shard, Span counts) {
    kernels::for_each_entry(
        shard.features, shard.rows,
        [&](Index /*position*/, Index column, double /*value*/) { ++counts[column]; });
  };
  return data.reduce({data.shape().columns, data.shape().entries_per_row(), kernel});
}

}  // namespace ogive
