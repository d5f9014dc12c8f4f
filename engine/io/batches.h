// Reads files a batch of rows at a time. All reading goes through here: a small file is one batch.
#pragma once

#include <ogive/read.h>

#include <functional>
#include <string>
#include <vector>

#include "engine/io/sample.h"

namespace ogive {

/// One of `count` runs of a file's rows, of about equal size.
struct Share {
  Index index = 0;
  Index count = 1;
};

struct Batching {
  /// Text up to this size is one batch; more is cut into batches of about `batch_bytes`.
  Index whole_bytes = 0;
  Index batch_bytes = 0;
  /// The columns' roles are not known, so numbers that may be names stay text.
  bool keep_spellings = false;
  /// With `RuntimeOptions::ranks`, each reads only its own rows.
  bool shared = false;

  /// For reading within `memory` bytes.
  static Batching within(Index memory);
  /// For work that is done with a batch before it takes the next.
  static Batching passing(Index memory);
};

struct Batch {
  /// Its notes are new ones. Every batch has the first one's columns, though a column may be text
  /// in one and numbers in another.
  Table table = {};
  /// From a shard file, so its numbers may be of any type.
  bool compact = false;
  /// Set where the batch can be had again at little cost.
  std::function<Table()> reload = {};
};

/// Returns false to end the reading.
using BatchVisitor = std::function<bool(Batch)>;

/// Gives each file's rows in order, in one batch at least. A rank may have no file.
void read_batches(const std::vector<std::string>& paths, const ReadOptions& options,
                  Expectations expected, const Batching& batching, const BatchVisitor& visit);

/// What training data, or data for a trained model, should look like. The argument must outlive it.
Expectations expectations_of(const Roles& roles);
Expectations expectations_of(const Encoding& trained);
void expect_name(const std::string& name, Expectations& expected);

/// Work that passes over the rows once keeps within this, whatever more it may use.
constexpr Index kPassingMemory = 256 << 20;

/// `--memory` in bytes. Throws `OptionError`.
Index memory_bytes(const ReadOptions& options);

}  // namespace ogive
