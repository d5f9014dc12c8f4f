#include "engine/table/dictionary.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <utility>

#include "engine/runtime/limits.h"

namespace ogive {

std::int32_t Dictionary::add_copy(std::string_view text) {
  const std::int32_t code = find(text);
  return code != kAbsent ? code : add(copies_.emplace_front(text));
}

std::vector<std::int32_t> Dictionary::merge(const Dictionary& other) {
  // A large table misses the cache on every key, so slots are fetched this many keys ahead.
  constexpr Index kAhead = 16;
  std::vector<std::int32_t> codes(other.keys_.size());
  for (Index i = 0; i < other.size(); ++i) {
    if (i + kAhead < other.size()) {
      __builtin_prefetch(&slots_[other.keys_[i + kAhead].hash & (slots_.size() - 1)]);
    }
    codes[i] = add(other.keys_[i]);
  }
  return codes;
}

std::vector<std::string> Dictionary::strings() const {
  std::vector<std::string> result;
  result.reserve(keys_.size());
  for (const Key& key : keys_) {
    result.emplace_back(
        key.size <= kHeadBytes ? reinterpret_cast<const char*>(&key.head) : key.data, key.size);
  }
  return result;
}

std::array<std::uint64_t, 2> Dictionary::padded(std::string_view text) {
  std::array<std::uint64_t, 2> head = {};
  std::copy(text.begin(), text.end(), reinterpret_cast<char*>(&head));
  return head;
}

std::uint64_t Dictionary::long_hash(std::string_view text) {
  return std::hash<std::string_view>()(text);
}

std::int32_t Dictionary::insert(Key key, std::size_t slot) {
  if (size() == kMostLevels) {
    throw InputError(
        fmt::format("a column has more distinct values than the limit of {}", kMostLevels));
  }
  const auto code = static_cast<std::int32_t>(size());
  slots_[slot] = {key.hash, code};
  keys_.push_back(key);
  // Small tables are kept nearly empty, since each collision is a mispredicted branch.
  const std::size_t slots_per_key = keys_.size() < 256 ? 16 : 3;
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
