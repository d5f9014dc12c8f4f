// Parses a delimited file's chunks in parallel, and joins them.
#pragma once

#include <ogive/table.h>

#include <vector>

#include "engine/io/delimited_chunk.h"

namespace ogive {

struct RowsRead {
  /// What is left of the text.
  Chunk rest = {};
  SkippedLines skipped = {};
};

/// Fills the named columns of `table` with the rows that begin in the first `bytes` of `text`. A
/// column of numbers becomes text if any cell calls for that.
RowsRead read_rows(const Chunk& text, Index bytes, Index chunk_bytes, RowLayout layout,
                   Table& table, const Executor& executor);

}  // namespace ogive
