// The two products of a dense block, which is a set of contiguous lines: rows or columns.
//
//   add_dots:          out[k][line]  += sum_place vector[k][place] block[line][place]
//   add_combinations:  out[k][place] += sum_line  factor[k][line]  block[line][place]
//
// For rows the first gives scores and the second totals; for columns it is the other way round.
// A line is at least one vector long, and its last vector overlaps the one before.

#if defined(OGIVE_KERNELS_LINES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OGIVE_KERNELS_LINES_INL_H
#undef OGIVE_KERNELS_LINES_INL_H
#else
#define OGIVE_KERNELS_LINES_INL_H
#endif

#include <algorithm>
#include <cstdint>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {

/// Lines in a tile of dots, and vectors in a tile of combinations.
inline constexpr Index kTile = 4;
/// The shape of the patches of a block that several groups of outputs share.
inline constexpr Index kPatchLength = 208;
inline constexpr Index kPatchElements = 800;

/// How the centre lines up with a block.
enum class Centre : std::uint8_t { none, along, across };

template <class T, Centre kCentre, bool kSquared = false>
struct Lines {
  /// As many outputs as leave a tile's sums in registers.
  static constexpr Index kMostOutputs = kCentre != Centre::none || kSquared ? 1
                                        : kLanes == 8                       ? 5
                                                                            : 3;
  const T* first;
  Index stride;
  Index count;
  Index length;
  const double* centre;

  [[nodiscard]] HWY_INLINE Vec at(Index line, Index place) const {
    Vec value = load(first + line * stride + place);
    if constexpr (kCentre == Centre::along) value = value - load(centre + place);
    if constexpr (kCentre == Centre::across) value = value - broadcast(centre[line]);
    if constexpr (kSquared) value = value * value;
    return value;
  }
  [[nodiscard]] Lines part(Index line, Index lines, Index place, Index places) const {
    const Index shift = kCentre == Centre::along ? place : kCentre == Centre::across ? line : 0;
    return {first + line * stride + place, stride, lines, places, centre + shift};
  }
  [[nodiscard]] Lines<T, kCentre, true> squared() const {
    return {first, stride, count, length, centre};
  }
};

/// Walks over a later block, a little for each tile step, so that memory is never idle.
struct Prefetcher {
  std::uintptr_t next = 0;
  std::uintptr_t half_step = 0;

  template <Index kOutputs>
  HWY_INLINE void advance() {
    prefetch(next);
    if constexpr (kOutputs == 1) prefetch(next + half_step);
    next += 2 * half_step;
  }
};

/// Calls `use(first, count)` for groups of outputs of about equal size.
template <Index kMost, class Use>
HWY_INLINE void for_each_group(Index outputs, const Use& use) {
  Index groups = (outputs + kMost - 1) / kMost;
  for (Index first = 0; first < outputs; --groups) {
    const Index count = kMost == 1 ? 1 : (outputs - first + groups - 1) / groups;
    with_constant<kMost>(count, [&](auto constant) HWY_ATTR { use(first, constant); });
    first += count;
  }
}

/// out[i] += the sum of the lanes of the i-th vector.
template <class D, class V>
HWY_INLINE void add_four_sums(D d, V a, V b, V c, V e, double* out) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(D()) > 4) {
    const hn::Half<D> half;
    const auto fold = [&](V v) HWY_ATTR { return hn::LowerHalf(half, v) + hn::UpperHalf(half, v); };
    return add_four_sums(half, fold(a), fold(b), fold(c), fold(e), out);
  } else if constexpr (hn::MaxLanes(D()) == 4) {
    const V ab = hn::InterleaveLower(d, a, b) + hn::InterleaveUpper(d, a, b);
    const V ce = hn::InterleaveLower(d, c, e) + hn::InterleaveUpper(d, c, e);
    const V sums = hn::ConcatLowerLower(d, ce, ab) + hn::ConcatUpperUpper(d, ce, ab);
    return hn::StoreU(hn::LoadU(d, out) + sums, d, out);
  }
#endif
  for (const V& vector : {a, b, c, e}) *out++ += hn::GetLane(hn::SumOfLanes(d, vector));
}

/// With `kLastSquared`, the last output takes the block's squares.
template <Index kOutputs, Index kLines, bool kLastSquared = false, class Block, class Fetcher>
HWY_INLINE void dot_tile(const Block& block, Index line, const double* vectors, Index vector_stride,
                         double* out, Index out_stride, Fetcher& prefetcher) {
  Vec sums[kOutputs][kLines];
  for (Index row = 0; row < kLines; ++row) {
    for (Index k = 0; k < kOutputs; ++k) sums[k][row] = zero();
  }
  const auto step = [&](Index place, const auto& filter) HWY_ATTR {
    prefetcher.template advance<kOutputs>();
    Vec factors[kOutputs];
    for (Index k = 0; k < kOutputs; ++k) {
      factors[k] = filter(load(vectors + k * vector_stride + place));
    }
    HWY_UNROLL(4)
    for (Index row = 0; row < kLines; ++row) {
      const Vec value = block.at(line + row, place);
      HWY_UNROLL(5)
      for (Index k = 0; k < kOutputs; ++k) {
        const Vec term = kLastSquared && k == kOutputs - 1 ? value * value : value;
        sums[k][row] = hn::MulAdd(term, factors[k], sums[k][row]);
      }
    }
  };
  const Index whole = block.length / kLanes * kLanes;
  for (Index place = 0; place != whole; place += kLanes)
    step(place, [](Vec all) HWY_ATTR { return all; });
  if (whole != block.length) {
    const auto counted = hn::FirstN(kDoubles, whole + kLanes - block.length);
    step(block.length - kLanes, [&](Vec all) HWY_ATTR { return hn::IfThenZeroElse(counted, all); });
  }
  HWY_UNROLL(5)
  for (Index k = 0; k < kOutputs; ++k) {
    double* const target = out + k * out_stride + line;
    if constexpr (kLines == kTile) {
      add_four_sums(kDoubles, sums[k][0], sums[k][1], sums[k][2], sums[k][3], target);
    } else {
      *target += sum_of(sums[k][0]);
    }
  }
}

template <Index kOutputs, class Block>
HWY_NOINLINE HWY_FLATTEN Prefetcher add_some_dots(const Block& given, const double* vectors,
                                                  Index vector_stride, double* out,
                                                  Index out_stride, Prefetcher prefetcher) {
  const Block block = given;
  Index line = 0;
  for (; line + kTile <= block.count; line += kTile) {
    dot_tile<kOutputs, kTile>(block, line, vectors, vector_stride, out, out_stride, prefetcher);
  }
  for (; line < block.count; ++line) {
    dot_tile<kOutputs, 1>(block, line, vectors, vector_stride, out, out_stride, prefetcher);
  }
  return prefetcher;
}

template <class Block>
HWY_INLINE Prefetcher add_dots(const Block& block, const double* vectors, Index vector_stride,
                               Index outputs, double* out, Index out_stride,
                               Prefetcher prefetcher) {
  // Several groups of outputs share a patch of the block, which is small enough for L1.
  const bool patches = Block::kMostOutputs > 1 && outputs > Block::kMostOutputs;
  const Index length = patches && block.length > 2 * kPatchLength ? kPatchLength : block.length;
  const Index count = patches ? round_up(kPatchElements / length + 1, kTile) : block.count;
  for (Index begin = 0, end = 0; begin < block.length; begin = end) {
    end = begin + length + kLanes > block.length ? block.length : begin + length;
    for (Index line = 0; line < block.count; line += count) {
      const Block patch = block.part(line, std::min(count, block.count - line), begin, end - begin);
      for_each_group<Block::kMostOutputs>(outputs, [&](Index first, auto group) HWY_ATTR {
        prefetcher =
            add_some_dots<group()>(patch, vectors + first * vector_stride + begin, vector_stride,
                                   out + first * out_stride + line, out_stride, prefetcher);
      });
    }
  }
  return prefetcher;
}

template <Index kOutputs, Index kVectors, class T, Centre kCentre, bool kSquared>
HWY_INLINE void combination_tile(const Lines<T, kCentre, kSquared>& block, Index begin,
                                 const double* factors, Index factor_stride, double* out,
                                 Index out_stride, Prefetcher& prefetcher) {
  Index places[kVectors];
  Vec sums[kOutputs][kVectors];
  for (Index v = 0; v < kVectors; ++v) {
    places[v] = begin + v * kLanes;
    for (Index k = 0; k < kOutputs; ++k) sums[k][v] = zero();
  }
  const Index overlap = std::max<Index>(places[kVectors - 1] + kLanes - block.length, 0);
  places[kVectors - 1] -= overlap;
  for (Index line = 0; line < block.count; ++line) {
    if constexpr (kCentre == Centre::across) {
      // Columns lie far apart, so each fetches its own part of the next block.
      const T* const next = block.first + line * block.stride + block.length + begin;
      for (Index at = 0; at < kVectors * kLanes; at += 64 / sizeof(T))
        __builtin_prefetch(next + at);
    } else {
      prefetcher.advance<kOutputs>();
    }
    Vec line_factors[kOutputs];
    for (Index k = 0; k < kOutputs; ++k) {
      line_factors[k] = broadcast(factors[k * factor_stride + line]);
    }
    HWY_UNROLL(4)
    for (Index v = 0; v < kVectors; ++v) {
      const Vec value = block.at(line, places[v]);
      HWY_UNROLL(5)
      for (Index k = 0; k < kOutputs; ++k) {
        sums[k][v] = hn::MulAdd(value, line_factors[k], sums[k][v]);
      }
    }
  }
  HWY_UNROLL(5)
  for (Index k = 0; k < kOutputs; ++k) {
    Vec& last = sums[k][kVectors - 1];
    last = hn::IfThenZeroElse(hn::FirstN(kDoubles, overlap), last);
    HWY_UNROLL(4)
    for (Index v = 0; v < kVectors; ++v) {
      double* const target = out + k * out_stride + places[v];
      store(load(target) + sums[k][v], target);
    }
  }
}

template <class Block>
HWY_NOINLINE HWY_FLATTEN Prefetcher add_combinations(const Block& given, const double* factors,
                                                     Index factor_stride, Index outputs,
                                                     double* out, Index out_stride,
                                                     Prefetcher prefetcher) {
  const Block block = given;
  for (Index begin = 0; begin < block.length; begin += kTile * kLanes) {
    const Index vectors = std::min(kTile, (block.length - begin + kLanes - 1) / kLanes);
    for_each_group<Block::kMostOutputs>(outputs, [&](Index first, auto count) HWY_ATTR {
      with_constant<kTile>(vectors, [&](auto width) HWY_ATTR {
        combination_tile<decltype(count)::value, width()>(
            block, begin, factors + first * factor_stride, factor_stride, out + first * out_stride,
            out_stride, prefetcher);
      });
    });
  }
  return prefetcher;
}

/// How often the two functions above advance a prefetcher.
template <class Block>
Index tile_steps(const Block& block, Index dots, Index combinations) {
  const auto parts = [](Index count, Index size) { return (count + size - 1) / size; };
  return parts(dots, Block::kMostOutputs) * parts(block.count, kTile) *
             parts(block.length, kLanes) +
         parts(combinations, Block::kMostOutputs) * block.count *
             parts(block.length, kTile * kLanes);
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
