#include <ogive/stored_table.h>

#include <algorithm>

#include "engine/io/batches.h"
#include "engine/io/overlap.h"
#include "engine/io/shard_file.h"
#include "engine/runtime/memory_limit.h"

namespace ogive {

Conversion convert(const std::vector<std::string>& paths, const TextSink& sink,
                   const std::vector<std::string>& spelt, const ReadOptions& options) {
  const Index memory = memory_bytes(options);
  const auto limit = limit_memory(std::min(memory, kPassingMemory));
  const Roles roles = {.task = Task::unlabelled, .categorical = spelt};
  Expectations expected = expectations_of(roles);
  expected.text_columns = [&](const Table& table) {
    std::vector<bool> text(table.columns.size());
    for (const std::string& name : spelt) text[table.find(name)] = true;
    return text;
  };
  Batching batching = Batching::passing(memory);
  batching.keep_spellings = true;
  std::optional<ShardWriter> writer;
  bool wanted = true;
  Overlap writing(options.runtime);
  writer.emplace(sink, writing.executor());
  Conversion done;
  read_batches(paths, options, expected, batching, [&](Batch batch) {
    Table& table = batch.table;
    done.rows += table.rows;
    done.columns = table.feature_indices ? 0 : std::ssize(table.columns);
    done.notes.insert(done.notes.end(), table.notes.begin(), table.notes.end());
    writing.finish();
    if (!wanted) return false;
    writing.start([&, rows = std::move(table)] { wanted = writer->add(rows); });
    return true;
  });
  writing.finish();
  done.bytes = writer->finish();
  return done;
}

}  // namespace ogive
