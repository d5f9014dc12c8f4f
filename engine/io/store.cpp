// Reads a table of any size, and keeps it for several passes: in memory as far as it fits.
#include <ogive/stored_table.h>

#include <algorithm>
#include <utility>

#include "engine/io/batches.h"
#include "engine/io/overlap.h"
#include "engine/io/shard_group.h"
#include "engine/runtime/memory_limit.h"
#include "engine/table/pieces.h"
#include "kernels/rows.h"

namespace ogive {
namespace {

Index bytes_of(const Table& table) {
  Index bytes = std::ssize(table.origins) * Index{sizeof(RowOrigin)};
  for (const Column& column : table.columns) {
    bytes += table.rows * (column.is_text ? 4 : 8) + Index{sizeof column};
    for (const std::string& level : column.levels) bytes += std::ssize(level) + Index{sizeof level};
  }
  if (!table.feature_indices) return bytes;
  const Index entries = kernels::row_start(table.features, table.rows);
  return bytes + 8 * table.rows + entries * (table.features.values != nullptr ? 12 : 4);
}

// Groups share temporary files, since a process may have only so many mappings.
class Spill {
 public:
  std::function<Table()> add(const Table& table, const Executor& executor) {
    const std::string_view group = write_group(table, executor, [&](Index bytes) {
      constexpr Index kLargestFile = 64 << 20;
      if (used_ + bytes > size_) {
        size_ = std::max(bytes, std::min(2 * size_, kLargestFile));
        file_ = map_scratch(size_);
        used_ = 0;
      }
      return file_.get() + std::exchange(used_, used_ + bytes);
    });
    return [group, file = file_] { return read_group(group, file, false); };
  }

 private:
  std::shared_ptr<char> file_;
  Index size_ = 0;
  Index used_ = 0;
};

struct Findings {
  Notes notes = {};
  /// The columns of the first rank that has rows, as a group with none.
  std::string head = {};

  void fields(auto& visit) { visit(notes, head); }
  void merge(const Findings& later) {
    notes.insert(notes.end(), later.notes.begin(), later.notes.end());
    if (head.empty()) head = later.head;
  }
};

StoredTable store(const std::vector<std::string>& paths, const Expectations& expected,
                  const ReadOptions& options) {
  const Index memory = memory_bytes(options);
  const auto pieces = std::make_shared<Pieces>();
  pieces->limit = limit_memory(memory);
  const Executor executor(options.runtime);
  const Peers peers(executor);
  Batching batching = Batching::within(memory);
  batching.shared = true;
  Findings found;
  Spill spill;
  // The rest is for the encoded rows, which are read far more often.
  Index room = memory / 4;
  Overlap writing(options.runtime);
  read_batches(paths, options, expected, batching, [&](Batch batch) {
    Table& table = batch.table;
    found.merge({std::exchange(table.notes, {})});
    if (found.head.empty() && peers.size() > 1) {
      write_group(head_of(table), executor, [&](Index bytes) {
        found.head.resize(bytes);
        return found.head.data();
      });
    }
    writing.finish();
    if (batch.reload) {
      pieces->add(table.rows, std::move(batch.reload));
    } else if ((room -= bytes_of(table)) >= 0) {
      pieces->add(std::make_shared<Table>(std::move(table)));
    } else {
      writing.start([&, rows = std::move(table)] {
        pieces->add(rows.rows, spill.add(rows, writing.executor()));
      });
    }
    return true;
  });
  writing.finish();
  merge_ranks(peers, found);
  pieces->notes = std::move(found.notes);
  if (pieces->empty()) {
    const auto head = std::make_shared<Buffer<char>>(found.head.begin(), found.head.end());
    pieces->add(std::make_shared<Table>(read_group({head->data(), head->size()}, head, true)));
  }
  return StoredTable(pieces);
}

}  // namespace

StoredTable::StoredTable(const Table& table) : pieces(std::make_shared<Pieces>(table)) {}

StoredTable store_table(const std::vector<std::string>& paths, const Roles& roles,
                        const ReadOptions& options) {
  return Peers(options.runtime).together([&] {
    return store(paths, expectations_of(roles), options);
  });
}

StoredTable store_table(const std::vector<std::string>& paths, const Encoding& trained,
                        const ReadOptions& options) {
  return Peers(options.runtime).together([&] {
    return store(paths, expectations_of(trained), options);
  });
}

}  // namespace ogive
