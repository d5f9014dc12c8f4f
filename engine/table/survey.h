// What the pieces of a table have in common, before any cell is read.
#pragma once

#include <ogive/table.h>

#include <vector>

#include "engine/table/pieces.h"

namespace ogive {

struct Survey {
  /// The whole table without its cells: its name, number of rows, columns and LIBSVM indices.
  Table head = {};
  /// Text columns that some piece holds as numbers, whose spellings are lost.
  std::vector<bool> mixed = {};
};

/// `hash_bits` bounds the LIBSVM indices, unless it is 0.
Survey survey(const Pieces& pieces, Index hash_bits, const Peers& peers);

}  // namespace ogive
