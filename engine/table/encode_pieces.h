// Encoding a table that comes in pieces.
#pragma once

#include <ogive/encoder.h>

#include <string>
#include <vector>

#include "engine/table/feature_matrix.h"
#include "engine/table/labelled_rows.h"
#include "engine/table/pieces.h"

namespace ogive {

/// What encoding has met so far, from which its notes are made.
struct EncodingTally {
  /// The table's name.
  std::string name = {};
  bool lacks_weight = false;
  SkippedRows skipped = {};
  /// One for each block of a table.
  std::vector<Gaps> gaps = {};
  /// Values of LIBSVM features that training never saw.
  Index unknown = 0;

  void fields(auto& visit) { visit(name, lacks_weight, skipped, gaps, unknown); }
  void merge(const EncodingTally& later);
  /// Throws `InputError` if labels were required and no row has one.
  [[nodiscard]] Notes finish(const Encoder& encoder, Labels labels) const;
};

/// As `Encoder::encode`, but the result has no notes, and may have no rows.
EncodedTable encode_batch(const Encoder& encoder, const Table& table, Labels labels,
                          const Executor& executor, EncodingTally& tally);

/// The rows of this rank's pieces as one table, with notes for all ranks. `places` receives the
/// columns' names and what locates a row, once `source_rows` has been applied. In their `last_use`,
/// the pieces make way for the rows.
EncodedTable encode_pieces(const Encoder& encoder, const Pieces& pieces, Labels labels,
                           const RuntimeOptions& runtime, Table& places, bool last_use = false);

}  // namespace ogive
