// Other views of a source's rows, none of which copies them. `Dataset` describes each.
#pragma once

#include <memory>

#include "engine/data/shard.h"

namespace ogive {

using SharedSource = std::shared_ptr<const ShardSource>;

SharedSource sampled_source(SharedSource whole, Index every);
SharedSource dealt_source(SharedSource original, Index stripes, Index seed);
SharedSource changed_source(SharedSource original, std::function<void(Shard&)> change);

}  // namespace ogive
