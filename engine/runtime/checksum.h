// A hash that is the same on every machine and in every version, for what is stored.
#pragma once

#include <cstdint>
#include <string_view>

namespace ogive {

/// XXH3, 64 bits.
std::uint64_t checksum(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace ogive
