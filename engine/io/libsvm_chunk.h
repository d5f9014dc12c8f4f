// Parses one chunk of LIBSVM text. It knows nothing of the file around it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/io/chunks.h"
#include "engine/table/dictionary.h"

namespace ogive {

/// Room for a row on each of the chunk's lines, and for an entry at each of its colons.
struct SparseOutput {
  /// A number, or a code in `LibsvmChunk::labels`.
  double* labels = nullptr;
  /// Where each row ends, counted from the chunk's first entry.
  Index* ends = nullptr;
  /// Each index less 1, which is its column in the usual case. Index 0 wraps around.
  std::uint32_t* indices = nullptr;
  /// Untouched while every value is 1, so that such data never takes this memory.
  double* values = nullptr;
};

struct LibsvmChunk {
  Index rows = 0;
  Index entries = 0;
  bool all_ones = true;
  bool has_index_0 = false;
  Index largest_index = 0;
  Dictionary labels = {};
  std::vector<RowOrigin> origins = {};
  std::optional<LineError> error = {};
};

LibsvmChunk parse_libsvm_chunk(const Chunk& chunk, bool text_labels, const SparseOutput& out);

}  // namespace ogive
