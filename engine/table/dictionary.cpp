#include "engine/table/dictionary.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <utility>

#include "engine/table/limits.h"

namespace ogive {

std::int32_t Dictionary::add_copy(std::string_view key) {
  const std::int32_t code = find(key);
  return code != kAbsent ? code : add(copies_.emplace_front(key));
}

std::vector<std::int32_t> Dictionary::merge(const Dictionary& other) {
  // A large table misses the cache on every key, so slots are fetched this many keys ahead.
  constexpr Index kAhead = 16;
  std::vector<std::int32_t> codes(other.keys_.size());
  for (Index i = 0; i < other.size(); ++i) {
    if (i + kAhead < other.size()) {
      __builtin_prefetch(&slots_[hash_of(other.keys_[i + kAhead]) & (slots_.size() - 1)]);
    }
    codes[i] = add(other.keys_[i]);
  }
  return codes;
}

std::int32_t Dictionary::insert(std::string_view key, std::uint32_t hash, std::size_t slot) {
  if (size() == kMostLevels) {
    throw InputError(
        fmt::format("a column has more distinct values than the limit of {}", kMostLevels));
  }
  const auto code = static_cast<std::int32_t>(size());
  slots_[slot] = {hash, code};
  keys_.push_back(key);
  // Small tables are kept nearly empty, since each collision is a mispredicted branch.
  const std::size_t slots_per_key = keys_.size() < 512 ? 8 : 2;
  if (keys_.size() * slots_per_key > slots_.size()) {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
    const std::size_t mask = slots_.size() - 1;
    for (const Slot& entry : old) {
      if (entry.code == kAbsent) continue;
      std::size_t place = entry.hash & mask;
      while (slots_[place].code != kAbsent) place = (place + 1) & mask;
      slots_[place] = entry;
    }
  }
  return code;
}

}  // namespace ogive
