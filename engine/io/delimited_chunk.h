// Parses one chunk of a delimited table. It knows nothing of the file around it.
#pragma once

#include <optional>
#include <vector>

#include "engine/io/cell_scanner.h"
#include "engine/io/chunks.h"
#include "engine/table/dictionary.h"

namespace ogive {

/// Rows are stored one after another as float64: the numbers first, so that a fit can use them
/// where they lie, and then the codes of the text columns.
struct RowLayout {
  RowLayout(Dialect file_dialect, const std::vector<bool>& is_text);

  Dialect dialect;
  /// Where each column is in a stored row.
  std::vector<Index> slots;
  Index numbers = 0;
};

struct DelimitedChunk {
  Index rows = 0;
  /// Where the last row ends: past the chunk, if a quoted cell runs on.
  const char* end = nullptr;
  Index end_line = 0;
  Index empty_rows = 0;
  /// For each text column, in order. Codes are this chunk's own.
  std::vector<Dictionary> dictionaries = {};
  /// Columns of numbers in which there is other text. Their cells are left missing.
  std::vector<bool> not_numeric = {};
  std::vector<RowOrigin> origins = {};
  std::optional<LineError> error = {};
};

/// The most rows that `parse_delimited_chunk` writes.
Index most_rows(const Chunk& chunk, const RowLayout& layout);

/// Parses the rows that begin in `chunk` into `out`, reading no further than `text_end`.
DelimitedChunk parse_delimited_chunk(const Chunk& chunk, const char* text_end,
                                     const RowLayout& layout, double* out);

}  // namespace ogive
