// `--hash-bits`: words and levels share a fixed number of buckets.
#pragma once

#include <ogive/table.h>

#include <string>
#include <string_view>
#include <vector>

namespace ogive {

constexpr Index kMostHashBits = 30;

/// "#" and the low `bits` of the text's hash, in decimal.
std::string bucket_of(std::string_view text, Index bits);

/// The bucket of each level; empty for one that means a missing cell. A number goes by its value.
std::vector<std::string> buckets_of(const std::vector<std::string>& levels, char decimal,
                                    Index bits);

/// For each level, a number that is the same in any table: its value if it has one, NaN if it means
/// a missing cell, and otherwise 52 bits of its hash.
std::vector<double> level_keys(const std::vector<std::string>& levels, char decimal);

}  // namespace ogive
