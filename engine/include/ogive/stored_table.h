// Tables of any size, kept for several passes or written as a shard file. See <ogive/stream.h>.
#pragma once

#include <ogive/read.h>
#include <ogive/text_sink.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace ogive {

class Pieces;

/// Cheap to copy.
struct StoredTable {
  std::shared_ptr<const Pieces> pieces;

  explicit StoredTable(std::shared_ptr<const Pieces> stored) : pieces(std::move(stored)) {}
  /// Borrows a table in memory.
  StoredTable(const Table& table);  // NOLINT(google-explicit-constructor)
};

/// As `read_table`, for training data and for test data.
StoredTable store_table(const std::vector<std::string>& paths, const Roles& roles,
                        const ReadOptions& options = {});
StoredTable store_table(const std::vector<std::string>& paths, const Encoding& trained,
                        const ReadOptions& options = {});

struct Conversion {
  Index rows = 0;
  /// 0 for LIBSVM data.
  Index columns = 0;
  Index bytes = 0;
  Notes notes = {};
};

/// Writes a shard file, which every reader takes in place of `paths`. The columns named in `spelt`
/// keep their cells as text, even if they are numbers.
Conversion convert(const std::vector<std::string>& paths, const TextSink& sink,
                   const std::vector<std::string>& spelt = {}, const ReadOptions& options = {});

}  // namespace ogive
