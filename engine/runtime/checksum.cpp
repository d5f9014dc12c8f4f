#include "engine/runtime/checksum.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ogive {

static_assert(XXH_VERSION_NUMBER >= 800, "XXH3 gives stable values from xxHash 0.8");

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.empty() ? "" : bytes.data(), bytes.size(), seed);
}

}  // namespace ogive
