// What one rank sends to another: numbers, or the text of an error, and then a status word.
#pragma once

#include <cstdint>
#include <cstring>

#include "engine/runtime/peers.h"

namespace ogive {

struct Peers::Message {
  enum class Failure : std::uint8_t { none, input, option, file, cancelled, retry, other };

  struct Status {
    std::int32_t failed_rank = 0;
    Failure failure = Failure::none;
    /// The error only repeats another rank's, so one from its source is preferred.
    bool relayed = false;
    /// Every rank behind this message is at the end of `together`.
    bool finished = false;
    bool unused = false;
  };
  static_assert(sizeof(Status) == sizeof(double));

  Vector body = {};
  Status status = {};

  [[nodiscard]] bool failed() const { return status.failure != Failure::none; }
};

/// Text as numbers: its length, and then its bytes.
inline Vector packed_text(std::string_view text) {
  Vector words(2 + text.size() / sizeof(double));
  words[0] = static_cast<double>(text.size());
  text.copy(reinterpret_cast<char*>(&words[1]), text.size());
  return words;
}

inline std::string unpacked_text(ConstSpan words) {
  return {reinterpret_cast<const char*>(&words[1]), static_cast<std::size_t>(words[0])};
}

}  // namespace ogive
