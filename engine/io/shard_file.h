// A table that was parsed once: a header, groups of rows, and an end. docs/scale.md has the layout.
#pragma once

#include <ogive/text_sink.h>

#include <string_view>

#include "engine/io/batches.h"
#include "engine/io/input.h"
#include "engine/runtime/executor.h"

namespace ogive {

bool is_shard_file(std::string_view first_bytes);

/// Gives each group that begins in the share, once its checksum has been found right.
void read_shards(Input& input, Share share, const Executor& executor, const BatchVisitor& visit);

class ShardWriter {
 public:
  ShardWriter(TextSink sink, const Executor& executor);

  /// Returns false once the sink wants no more.
  bool add(const Table& table);
  /// After one table at least. Returns the size of the file.
  Index finish();

 private:
  bool seal_and_write();

  TextSink sink_;
  const Executor& executor_;
  Buffer<char> record_;
  Index written_ = 0;
  bool wanted_ = true;
};

}  // namespace ogive
