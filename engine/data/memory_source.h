// Shards of matrices that are already in memory.
#pragma once

#include <memory>

#include "engine/data/shard.h"
#include "engine/runtime/executor.h"

namespace ogive {

/// Borrows `data`, after checking its shapes, types and sparse structure: throws `InputError`.
/// Values are not checked. Sparse columns are copied into rows, and so are rows that repeat an
/// index, so that no shard does.
std::shared_ptr<const ShardSource> memory_source(const RowData& data, const Executor& executor);

}  // namespace ogive
