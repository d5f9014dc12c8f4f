// Parses one chunk of a delimited table. It knows nothing of the file around it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/cell_scanner.h"
#include "engine/io/chunks.h"
#include "engine/table/dictionary.h"

namespace ogive {

/// `whole` and `number` give the same values; the first is quicker where most are whole.
enum class CellKind : std::uint8_t { whole, number, text };

struct RowLayout {
  Dialect dialect = {};
  std::vector<CellKind> kinds = {};
  /// If set, the header as it is written. Files that were joined end to end have it again.
  std::string header = {};

  [[nodiscard]] Index width() const { return std::ssize(kinds); }
  [[nodiscard]] Index texts() const {
    return std::count(kinds.begin(), kinds.end(), CellKind::text);
  }
};

/// Where a chunk's first row goes.
struct DelimitedOutput {
  /// Row after row, so that a fit can use them where they lie.
  double* numbers = nullptr;
  /// Text column after text column, `code_stride` apart.
  std::int32_t* codes = nullptr;
  Index code_stride = 0;
};

/// Lines that were passed over.
struct SkippedLines {
  /// Of empty cells; a line with nothing in it does not count.
  Index empty = 0;
  Index headers = 0;

  void add(const SkippedLines& later) {
    empty += later.empty;
    headers += later.headers;
  }
};

struct DelimitedChunk {
  Index rows = 0;
  /// Where the last row ends: past the chunk, if a quoted cell runs on.
  const char* end = nullptr;
  Index end_line = 0;
  SkippedLines skipped = {};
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
                                     const RowLayout& layout, const DelimitedOutput& out);

}  // namespace ogive
