#include "engine/table/encode_pieces.h"

#include <utility>

#include "engine/table/encoder_state.h"
#include "engine/table/match_columns.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

// Adds the table's rows to those in `storage`, and returns views of them all.
EncodedTable append(const Encoder& encoder, const Table& table, Labels labels,
                    const Executor& executor, const std::shared_ptr<EncodedStorage>& storage,
                    EncodingTally& tally) {
  check_shape(table);
  if (tally.name.empty()) tally.name = name_of(table);
  EncodedTable result = {.storage = storage};
  EncodingJob job = {encoder.state(), table,    executor, match_columns(encoder.encoding(), table),
                     {table.rows},    *storage, result,   tally};
  encode_targets(job, labels);
  encode_features(job);
  result.source_rows = std::move(job.rows.kept);
  return result;
}

// Each matrix is sized once, from the first rows, so that it is not copied as it grows.
void make_room(EncodedStorage& storage, Index rows) {
  // Entries vary from row to row.
  constexpr double kSpare = 1.05;
  for (OwnedMatrix* matrix :
       {&storage.x, &storage.y, &storage.weights, &storage.offsets, &storage.clusters}) {
    if (matrix->rows == 0) continue;
    const auto room = [&](Index used) {
      return static_cast<Index>(kSpare * static_cast<double>(used) * static_cast<double>(rows) /
                                static_cast<double>(matrix->rows));
    };
    const bool sparse = !matrix->starts.empty();
    matrix->values.reserve(sparse ? room(std::ssize(matrix->values)) : rows * matrix->columns);
    matrix->indices.reserve(room(std::ssize(matrix->indices)));
    if (sparse) matrix->starts.reserve(rows + 1);
  }
}

EncodedTable append_all(const Encoder& encoder, const Pieces& pieces, Labels labels,
                        const Executor& executor, EncodingTally& tally, Table& places,
                        bool last_use) {
  // So many rows tell how large the rest are.
  constexpr Index kTellingShare = 200;
  const auto storage = std::make_shared<EncodedStorage>(EncodedStorage{.limit = pieces.limit});
  EncodedTable result;
  bool sized = false;
  places = {};
  (pieces.*(last_use ? &Pieces::use_up : &Pieces::for_each))([&](const Table& piece) {
    if (places.columns.empty()) places = head_of(piece);
    if (!sized && places.rows > pieces.rows() / kTellingShare) {
      make_room(*storage, pieces.rows());
      sized = true;
    }
    result = append(encoder, piece, labels, executor, storage, tally);
    add_places(piece, {result.x.rows - places.rows, std::exchange(result.source_rows, {})}, places);
  });
  return result;
}

}  // namespace

EncodedTable encode_batch(const Encoder& encoder, const Table& table, Labels labels,
                          const Executor& executor, EncodingTally& tally) {
  const auto storage = std::make_shared<EncodedStorage>(EncodedStorage{true, table.storage});
  return append(encoder, table, labels, executor, storage, tally);
}

EncodedTable encode_pieces(const Encoder& encoder, const Pieces& pieces, Labels labels,
                           const RuntimeOptions& runtime, Table& places, bool last_use) {
  const Peers peers(runtime);
  return peers.together([&] {
    const Executor executor(runtime);
    EncodingTally tally;
    EncodedTable result;
    if (const Table* table = pieces.only()) {
      const EncodedStorage lent = {true, table->storage, pieces.limit};
      result =
          append(encoder, *table, labels, executor, std::make_shared<EncodedStorage>(lent), tally);
      places = head_of(*table);
      places.rows = table->rows;
      places.files = table->files;
      places.origins = table->origins;
    } else {
      result = append_all(encoder, pieces, labels, executor, tally, places, last_use);
    }
    merge_ranks(peers, tally);
    result.notes = tally.finish(encoder, labels);
    return result;
  });
}

EncodedTable Encoder::encode(const Table& table, Labels labels,
                             const RuntimeOptions& runtime) const {
  EncodingTally tally;
  EncodedTable result = encode_batch(*this, table, labels, Executor(runtime), tally);
  result.notes = tally.finish(*this, labels);
  return result;
}

}  // namespace ogive
