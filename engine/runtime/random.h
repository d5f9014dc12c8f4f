// Seeded random numbers that are the same with every standard library.
// SplitMix64: Steele, Lea and Flood, "Fast splittable pseudorandom number generators", 2014.
#pragma once

#include <ogive/matrix_view.h>

#include <cstdint>
#include <limits>
#include <span>
#include <utility>

namespace ogive {

/// Each (seed, stream) gives its own sequence at no cost, so a shard or a row can have one.
class Random {
 public:
  using result_type = std::uint64_t;  // NOLINT(readability-identifier-naming)

  explicit Random(Index seed, Index stream = 0)
      : state_(mix(static_cast<result_type>(seed)) + mix(~static_cast<result_type>(stream)) * 3) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()() { return mix(state_ += 0x9e3779b97f4a7c15U); }

  /// In [0, 1).
  double uniform() { return static_cast<double>(static_cast<Index>((*this)() >> 11U)) * 0x1p-53; }
  /// In [0, count).
  Index below(Index count) { return static_cast<Index>(uniform() * static_cast<double>(count)); }

  void shuffle(std::span<Index> items) {
    for (Index last = std::ssize(items) - 1; last > 0; --last) {
      std::swap(items[last], items[below(last + 1)]);
    }
  }

 private:
  static constexpr result_type mix(result_type bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  result_type state_;
};

}  // namespace ogive
