// Numbers distinct strings in the order in which they first come.
#pragma once

#include <ogive/matrix_view.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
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

  /// `text` must outlive the dictionary. It is quicker if memory up to `readable_end` may be read.
  std::int32_t add(std::string_view text, const char* readable_end = nullptr) {
    return add(Key(text, readable_end));
  }
  std::int32_t add_copy(std::string_view text);
  /// Adds each key of `other`, which must outlive this, and returns their codes here.
  std::vector<std::int32_t> merge(const Dictionary& other);

  [[nodiscard]] std::int32_t find(std::string_view text) const {
    return slots_[slot_of(Key(text, nullptr))].code;
  }
  [[nodiscard]] Index size() const { return std::ssize(keys_); }
  [[nodiscard]] std::vector<std::string> strings() const;

 private:
  static constexpr std::size_t kHeadBytes = 16;

  /// Most keys fit in `head`, where they are hashed and compared with no branch on their length.
  struct Key {
    std::array<std::uint64_t, 2> head = {};
    const char* data;
    std::uint32_t size;
    std::uint32_t hash;

    Key(std::string_view text, const char* readable_end)
        : data(text.data()), size(static_cast<std::uint32_t>(text.size())) {
      const std::size_t used = std::min(text.size(), kHeadBytes);
      if (readable_end != nullptr && readable_end - data >= Index{kHeadBytes}) {
        static constexpr std::array<std::uint64_t, 4> kOnesThenZeros = {~0ULL, ~0ULL, 0, 0};
        const char* mask = reinterpret_cast<const char*>(&kOnesThenZeros) + kHeadBytes - used;
        head = {load(data) & load(mask), load(data + 8) & load(mask + 8)};
      } else {
        head = padded(text.substr(0, used));
      }
      std::uint64_t mixed = head[0] * 0x9E3779B97F4A7C15 + head[1] * 0xC2B2AE3D27D4EB4F + size;
      if (size > kHeadBytes) mixed = long_hash(text);
      hash = static_cast<std::uint32_t>((mixed ^ mixed >> 32U) * 0xD6E8FEB86659FD93 >> 32U);
    }

    bool operator==(const Key& other) const {
      return head[0] == other.head[0] && head[1] == other.head[1] && size == other.size &&
             (size <= kHeadBytes || std::memcmp(data, other.data, size) == 0);
    }
  };

  struct Slot {
    std::uint32_t hash = 0;
    std::int32_t code = kAbsent;
  };

  static std::uint64_t load(const char* at) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
  }
  static std::array<std::uint64_t, 2> padded(std::string_view text);
  static std::uint64_t long_hash(std::string_view text);

  [[nodiscard]] std::size_t slot_of(const Key& key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = key.hash & mask;
    while (slots_[slot].code != kAbsent &&
           (slots_[slot].hash != key.hash || keys_[slots_[slot].code] != key)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  std::int32_t add(const Key& key) {
    const std::size_t slot = slot_of(key);
    return slots_[slot].code != kAbsent ? slots_[slot].code : insert(key, slot);
  }
  std::int32_t insert(Key key, std::size_t slot);

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  std::vector<Key> keys_;
  std::forward_list<std::string> copies_;
};

}  // namespace ogive
