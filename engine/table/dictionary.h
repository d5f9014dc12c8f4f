// Numbers distinct strings in the order in which they first come.
#pragma once

#include <ogive/matrix_view.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

namespace ogive {

/// Open addressing over borrowed keys: a look-up for every text cell is most of a reader's time,
/// and `std::unordered_map` takes several times as long.
class Dictionary {
 public:
  static constexpr std::int32_t kAbsent = -1;

  Dictionary() = default;
  Dictionary(Dictionary&&) = default;
  Dictionary& operator=(Dictionary&&) = default;

  /// `key` must outlive the dictionary.
  std::int32_t add(std::string_view key) {
    const std::uint32_t hash = hash_of(key);
    const std::size_t slot = slot_of(key, hash);
    return slots_[slot].code != kAbsent ? slots_[slot].code : insert(key, hash, slot);
  }
  std::int32_t add_copy(std::string_view key);
  /// Adds each key of `other`, which must outlive this, and returns their codes here.
  std::vector<std::int32_t> merge(const Dictionary& other);

  [[nodiscard]] std::int32_t find(std::string_view key) const {
    return slots_[slot_of(key, hash_of(key))].code;
  }
  [[nodiscard]] Index size() const { return std::ssize(keys_); }
  [[nodiscard]] std::vector<std::string> strings() const { return {keys_.begin(), keys_.end()}; }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::int32_t code = kAbsent;
  };

  static std::uint32_t hash_of(std::string_view key) {
    return static_cast<std::uint32_t>(XXH3_64bits(key.data(), key.size()));
  }

  [[nodiscard]] std::size_t slot_of(std::string_view key, std::uint32_t hash) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = hash & mask;
    while (slots_[slot].code != kAbsent &&
           (slots_[slot].hash != hash || keys_[slots_[slot].code] != key)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  std::int32_t insert(std::string_view key, std::uint32_t hash, std::size_t slot);

  std::vector<Slot> slots_ = std::vector<Slot>(8);
  std::vector<std::string_view> keys_;
  std::forward_list<std::string> copies_;
};

}  // namespace ogive
