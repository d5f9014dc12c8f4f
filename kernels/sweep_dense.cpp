// With one or two outputs, contiguous rows or columns are read in place. Anything else is first
// packed, centred, into a block of doubles.
#include <cstdlib>

#include "kernels/sweep_block.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sweep_dense.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lines-inl.h"
#include "kernels/sweep_block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {
namespace {

using Packed = Lines<double, Centre::none>;

// Far enough ahead to cover the latency of memory, and near enough to stay in L1.
constexpr Index kPrefetchBytes = 6 << 10;

bool lies_in_rows(const MatrixView& x) {
  return x.columns >= kLanes &&
         (x.rows == 1 || std::abs(x.column_stride) <= std::abs(x.row_stride));
}

// A block should stay in L1 or, failing that, in L2; and a column's piece should be a few cache
// lines long.
Index block_rows(const MatrixView& x) {
  if (x.columns > 4096) return 8;
  if (lies_in_rows(x)) return x.columns <= 16 ? 64 : 32;
  return x.columns <= 16 ? kBlockRows : 64;
}

template <bool kByRows, class Source>
void sweep_block(const Sweep& job, const Source& lines, const Block& block, Prefetcher ahead,
                 const BlockFunction& fill_factors) {
  const Index columns = job.features.columns;
  const auto score = [&](const auto& from, const double* weights, Index outputs,
                         Index first) HWY_ATTR {
    double* const out = block.scores + first * kBlockStride;
    if constexpr (kByRows) {
      ahead = add_dots(from, weights, columns, outputs, out, kBlockStride, ahead);
    } else {
      ahead = add_combinations(from, weights, columns, outputs, out, kBlockStride, ahead);
    }
  };
  const auto total = [&](const auto& from, Index outputs, Index first) HWY_ATTR {
    const double* const factors = block.factors + first * kBlockStride;
    double* const out = job.totals + first * columns;
    if constexpr (kByRows) {
      ahead = add_combinations(from, factors, kBlockStride, outputs, out, columns, ahead);
    } else {
      ahead = add_dots(from, factors, kBlockStride, outputs, out, columns, ahead);
    }
  };
  start_scores(job, block);
  if (job.scores.outputs > 0) score(lines, job.weights, job.scores.outputs, 0);
  if (job.square_weights != nullptr) {
    score(lines.squared(), job.square_weights, 1, job.scores.outputs);
  }
  make_factors(job, block, fill_factors);
  if (job.sums > 0) total(lines, job.sums, 0);
  if (job.square_sums > 0) total(lines.squared(), job.square_sums, job.sums);
}

template <class T>
Packed pack_rows(const MatrixView& x, const T* values, const double* centre, RowSet rows,
                 double* packed) {
  const Index columns = x.columns;
  const Index stride = round_up(columns, kPadding) + kPadding;
  for (Index position = 0; position < rows.count; ++position) {
    const T* const row = values + rows[position] * x.row_stride;
    double* const out = packed + position * stride;
    Index column = 0;
    if (x.column_stride == 1) {
      for (; column + kLanes <= columns; column += kLanes) {
        store(load(row + column) - load(centre + column), out + column);
      }
    }
    for (; column < columns; ++column) out[column] = row[column * x.column_stride] - centre[column];
  }
  return {packed, stride, rows.count, columns, nullptr};
}

template <class T>
Packed pack_columns(const MatrixView& x, const T* values, const double* centre, RowSet rows,
                    double* packed) {
  const Index length = round_up(rows.count, kPadding);
  for (Index column = 0; column < x.columns; ++column) {
    const T* const line = values + column * x.column_stride;
    double* const out = packed + column * length;
    Index position = 0;
    if (x.row_stride == 1 && rows.picks == nullptr) {
      for (; position + kLanes <= rows.count; position += kLanes) {
        const T* const source = line + rows.first + position;
        __builtin_prefetch(source + rows.count);
        store(load(source) - broadcast(centre[column]), out + position);
      }
    }
    for (; position < rows.count; ++position) {
      out[position] = line[rows[position] * x.row_stride] - centre[column];
    }
    std::fill(out + rows.count, out + length, 0.0);
  }
  return {packed, length, x.columns, length, nullptr};
}

// Spreads a later block's bytes over this block's tile steps.
template <class T, class Source>
Prefetcher prefetcher_for(const Sweep& job, const T* values, const Source& lines, RowSet rows,
                          Index position) {
  const MatrixView& x = job.features;
  const Index row_bytes = x.row_stride * Index{sizeof(T)};
  const Index bytes = lines.count * row_bytes;
  const Index next = std::min(position + lines.count, rows.count - 1);
  const Index distance = rows.picks != nullptr ? 0 : std::max<Index>(kPrefetchBytes - bytes, 0);
  const Index steps = tile_steps(lines, score_count(job), job.sums + job.square_sums);
  const bool gapless = x.row_stride > 0 && x.row_stride <= 2 * x.columns;
  return {reinterpret_cast<std::uintptr_t>(values + rows[next] * x.row_stride) + distance,
          gapless
              ? static_cast<std::uint32_t>(bytes) / static_cast<std::uint32_t>(2 * steps + 1) + 1
              : 0};
}

template <class T>
void sweep_typed(const Sweep& job, const T* values, RowSet rows, double* scratch,
                 const BlockFunction& fill_factors) {
  const MatrixView& x = job.features;
  double* const zeros = scratch + block_scratch(job);
  double* const packed = zeros + round_up(x.columns, kPadding);
  if (job.centre == nullptr) std::fill_n(zeros, x.columns, 0.0);
  const double* const centre = job.centre != nullptr ? job.centre : zeros;
  const bool by_rows = lies_in_rows(x);
  const bool in_place = rows.picks == nullptr && (by_rows ? x.column_stride : x.row_stride) == 1 &&
                        std::max(job.scores.outputs, job.sums) <= 2;
  const Prefetcher idle{reinterpret_cast<std::uintptr_t>(scratch), 0};
  for (Index position = 0, step = block_rows(x); position < rows.count; position += step) {
    const RowSet part = rows.part(position, std::min(step, rows.count - position));
    const Block block = block_in(scratch, job, part);
    const auto sweep_rows = [&](const auto& lines) HWY_ATTR {
      const Prefetcher ahead = prefetcher_for(job, values, lines, rows, position);
      sweep_block<true>(job, lines, block, ahead, fill_factors);
    };
    if (by_rows && in_place) {
      sweep_rows(Lines<T, Centre::along>{values + part.first * x.row_stride, x.row_stride,
                                         part.count, x.columns, centre});
    } else if (by_rows) {
      sweep_rows(pack_rows(x, values, centre, part, packed));
    } else if (in_place && part.count >= kLanes) {
      const Lines<T, Centre::across> lines{values + part.first, x.column_stride, x.columns,
                                           part.count, centre};
      sweep_block<false>(job, lines, block, idle, fill_factors);
    } else {
      sweep_block<false>(job, pack_columns(x, values, centre, part, packed), block, idle,
                         fill_factors);
    }
  }
}

}  // namespace

Index dense_scratch(const Sweep& job) {
  const Index width = round_up(job.features.columns, kPadding) + kPadding;
  return width * (1 + block_rows(job.features));
}

void sweep_dense(const Sweep& job, RowSet rows, double* scratch,
                 const BlockFunction& fill_factors) {
  with_real_type(job.features, [&](const auto* values) HWY_ATTR {
    sweep_typed(job, values, rows, scratch, fill_factors);
  });
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(dense_scratch);
HWY_EXPORT(sweep_dense);

Index dense_scratch(const Sweep& job) { return HWY_DYNAMIC_DISPATCH(dense_scratch)(job); }

void sweep_dense(const Sweep& job, RowSet rows, double* scratch,
                 const BlockFunction& fill_factors) {
  HWY_DYNAMIC_DISPATCH(sweep_dense)(job, rows, scratch, fill_factors);
}

}  // namespace ogive::kernels
#endif
