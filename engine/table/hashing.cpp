#include "engine/table/hashing.h"

#include <fmt/format.h>

#include "engine/runtime/checksum.h"
#include "engine/table/levels.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {

std::string bucket_of(std::string_view text, Index bits) {
  return fmt::format("#{}", checksum(text) & ((std::uint64_t{1} << bits) - 1));
}

std::vector<std::string> buckets_of(const std::vector<std::string>& levels, char decimal,
                                    Index bits) {
  std::vector<std::string> buckets(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::string level = canonical(levels[i]);
    if (means_missing(level)) continue;
    const auto value = level_value(level, decimal);
    buckets[i] = bucket_of(value ? fmt::to_string(*value) : level, bits);
  }
  return buckets;
}

std::vector<double> level_keys(const std::vector<std::string>& levels, char decimal) {
  const std::vector<bool> missing = missing_levels(levels);
  std::vector<double> keys(levels.size(), kMissing);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::string level = canonical(levels[i]);
    if (missing[i]) continue;
    // The half keeps a hash apart from every whole number.
    keys[i] =
        level_value(level, decimal).value_or(static_cast<double>(checksum(level) >> 12U) + 0.5);
  }
  return keys;
}

}  // namespace ogive
