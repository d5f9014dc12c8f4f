// What an `Encoder` prepares once, and the two halves of its work on a table.
#pragma once

#include <ogive/encoder.h>

#include <memory>
#include <optional>
#include <vector>

#include "engine/data/owned_matrix.h"
#include "engine/table/cells.h"
#include "engine/table/encode_pieces.h"
#include "engine/table/level_index.h"

namespace ogive {

struct Encoder::State {
  Encoding encoding;
  Index width = 0;
  std::vector<TermBlock> blocks = {};
  /// One for each block of a table; it holds the levels or the words.
  std::vector<LevelIndex> levels = {};
  std::optional<LevelIndex> classes = {};
};

/// What the views of an `EncodedTable` point at.
struct EncodedStorage {
  /// There is just one table, which the views may point into.
  bool may_borrow = false;
  std::shared_ptr<const void> table = {};
  std::shared_ptr<const void> limit = {};
  OwnedMatrix x = {};
  OwnedMatrix y = {};
  OwnedMatrix weights = {};
  OwnedMatrix offsets = {};
  OwnedMatrix clusters = {};
};

/// One table on its way through an encoder. Its rows are added to those in `storage`.
struct EncodingJob {
  const Encoder::State& state;
  const Table& table;
  const Executor& executor;
  /// From `match_columns`.
  std::vector<Index> matches;
  Rows rows;
  EncodedStorage& storage;
  EncodedTable& result;
  EncodingTally& tally;

  /// The table's position of a trained column. Throws an `InputError` that names an absent one.
  [[nodiscard]] Index require(Index trained_column) const;
};

/// Chooses the rows, and writes their labels, weights and offsets.
void encode_targets(EncodingJob& job, Labels labels);
void encode_features(EncodingJob& job);

}  // namespace ogive
