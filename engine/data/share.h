// One rank's rows, as a part of all the ranks' rows.
#pragma once

#include "engine/data/derived_sources.h"
#include "engine/runtime/peers.h"

namespace ogive {

struct JoinedSource {
  /// Visits this rank's shards, but has the shape and the row numbers of the whole.
  SharedSource source;
  Index first_row = 0;
};

/// Every rank calls this. Throws `InputError` if their rows cannot be parts of one matrix.
JoinedSource join_sources(SharedSource own, const Peers& peers);

}  // namespace ogive
