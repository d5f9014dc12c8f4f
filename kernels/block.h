// The few rows that a kernel holds in cache at once.
#pragma once

#include <ogive/matrix_view.h>

namespace ogive::kernels {

/// The most rows in a block.
inline constexpr Index kBlockRows = 128;
/// A block's numbers are held output by output: element (k, row) is at `k * kBlockStride + row`.
/// The extra cache line keeps the outputs from competing for the same cache sets.
inline constexpr Index kBlockStride = kBlockRows + 8;
/// Doubles in the widest vector. Row counts are padded to this, so that no loop has a tail.
inline constexpr Index kPadding = 8;

constexpr Index round_up(Index count, Index multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace ogive::kernels
