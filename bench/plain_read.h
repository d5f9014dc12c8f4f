// The yardstick for a pass over memory.
#pragma once

#include <cstddef>

namespace ogive::bench {

/// Reads every byte with the widest vectors, prefetching `ahead` bytes on unless that is 0.
double plain_read(const void* bytes, std::size_t count, std::size_t ahead);

}  // namespace ogive::bench
