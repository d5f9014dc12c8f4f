// Parses a delimited file's chunks in parallel, and joins them.
#pragma once

#include <ogive/table.h>

#include <vector>

#include "engine/io/delimited_chunk.h"

namespace ogive {

/// Fills the named columns of `table`. A column of numbers becomes text if any cell calls for that.
void read_rows(const std::vector<Chunk>& chunks, RowLayout layout, Table& table,
               const Executor& executor);

}  // namespace ogive
