// A single output has loops of its own. Several are vectorized, since a column's are adjacent.
#include "kernels/sweep_block.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sweep_sparse.cpp"
#include <hwy/foreach_target.h>

#include "kernels/sweep_block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {
namespace {

// A block's entries should stay in L1 between the scores and the totals.
constexpr Index kBlockEntries = 1024;
// With more weights and totals than this they leave L2, and are fetched a stage before their use.
constexpr Index kNearElements = 1 << 18;
// A column's several weights fill whole cache lines, so they are fetched only this far ahead.
constexpr Index kEntriesAhead = 6;

// What a stage fetches for each entry: `width` numbers for the column of the entry `ahead` later.
struct Fetch {
  const double* numbers = nullptr;
  Index width = 0;
  Index ahead = 0;
};

// Calls `use(fetch_four)`, so that a loop with nothing to fetch has no test for it.
template <class Position, class Use>
HWY_INLINE void with_fetcher(const Fetch what, const Position* indices, const Use& use) {
  if (what.numbers == nullptr) return use([](Index /*entry*/) {});
  use([what, later = indices + what.ahead](Index entry) {
    HWY_UNROLL(4)
    for (Index next = 0; next < 4; ++next)
      __builtin_prefetch(what.numbers + later[entry + next] * what.width);
  });
}

template <class Values, class Position>
struct Entries {
  Values values;
  const Position* indices;
  Index begins[kBlockRows];
  Index ends[kBlockRows];
  /// The entries in the block, or 0 if not as many again follow it.
  Index size;

  HWY_INLINE void fetch_lines(Index entry, const double* numbers, Index width) const {
    if (size < kEntriesAhead) return;
    const double* const first = numbers + indices[entry + kEntriesAhead] * width;
    for (Index at = 0; at < width; at += kPadding) __builtin_prefetch(first + at);
    __builtin_prefetch(first + width - 1);
  }
  /// Keeps memory busy while the totals are added.
  HWY_INLINE void fetch_entries(Index entry) const {
    if constexpr (std::is_pointer_v<Values>) __builtin_prefetch(values + entry + size);
    prefetch(reinterpret_cast<std::uintptr_t>(indices + entry) + 2 * size * sizeof(Position));
  }

  [[nodiscard]] HWY_INLINE double shifted(Index entry, const double* centre) const {
    return centre != nullptr ? values[entry] - centre[indices[entry]] : values[entry];
  }
};

HWY_INLINE void add_multiple(double factor, const double* source, double* target, Index count) {
  Index k = 0;
  for (; k + kLanes <= count; k += kLanes) {
    store(hn::MulAdd(broadcast(factor), load(source + k), load(target + k)), target + k);
  }
  HWY_UNROLL(1)
  for (; k < count; ++k) target[k] += factor * source[k];
}

template <bool kSquared, class Rows>
HWY_NOINLINE void add_one_score(const Rows& rows, Index count, const double* centre,
                                const double* weights, Index stride, double* scores,
                                const Fetch fetch = {}) {
  const auto add_rows = [&](const auto& term, const auto& fetch_four) HWY_ATTR {
    for (Index row = 0; row < count; ++row) {
      double even = 0;
      double odd = 0;
      Index entry = rows.begins[row];
      for (; entry + 4 <= rows.ends[row]; entry += 4) {
        fetch_four(entry);
        even += term(entry) + term(entry + 2);
        odd += term(entry + 1) + term(entry + 3);
      }
      HWY_UNROLL(1)
      for (; entry < rows.ends[row]; ++entry) even += term(entry);
      scores[row] += even + odd;
    }
  };
  const auto power = [](double value) { return kSquared ? value * value : value; };
  if (centre == nullptr && stride == 1) {
    with_fetcher(fetch, rows.indices, [&](const auto& fetch_four) HWY_ATTR {
      add_rows(
          [&](Index entry) { return power(rows.values[entry]) * weights[rows.indices[entry]]; },
          fetch_four);
    });
  } else {
    add_rows(
        [&](Index entry) {
          return power(rows.shifted(entry, centre)) * weights[rows.indices[entry] * stride];
        },
        [](Index /*entry*/) {});
  }
}

bool is_far(const Sweep& job) {
  return job.scores.size() + job.total_terms().size() > kNearElements;
}

template <class Rows>
Fetch next_weights(const Sweep& job, const Rows& rows) {
  if (!is_far(job) || job.scores.outputs == 0) return {};
  return {job.weights, job.scores.by_column ? job.scores.outputs : 1, rows.size};
}

template <class Rows>
HWY_NOINLINE void add_scores(const Sweep& job, const Rows& rows, const Block& block, double* sums) {
  const Index outputs = job.scores.outputs;
  const Index count = block.rows.count;
  const bool far = is_far(job);
  if (job.scores.by_column && outputs >= 4) {
    for (Index row = 0; row < count; ++row) {
      std::fill_n(sums, outputs, 0.0);
      for (Index entry = rows.begins[row]; entry < rows.ends[row]; ++entry) {
        if (far) rows.fetch_lines(entry, job.weights, outputs);
        add_multiple(rows.shifted(entry, job.centre), job.weights + rows.indices[entry] * outputs,
                     sums, outputs);
      }
      for (Index k = 0; k < outputs; ++k) block.scores[k * kBlockStride + row] += sums[k];
    }
  } else {
    const Index width = job.sums + job.square_sums;
    const Fetch fetch = far && width > 0 ? Fetch{job.totals, width} : next_weights(job, rows);
    for (Index k = 0; k < outputs; ++k) {
      const bool by_column = job.scores.by_column;
      add_one_score<false>(
          rows, count, job.centre, job.weights + (by_column ? k : k * job.scores.columns),
          by_column ? outputs : 1, block.scores + k * kBlockStride, k == 0 ? fetch : Fetch());
    }
  }
  if (job.square_weights != nullptr) {
    add_one_score<true>(rows, count, job.centre, job.square_weights, 1,
                        block.scores + outputs * kBlockStride);
  }
}

template <Index kSums, Index kSquares, class Rows, class Fetcher>
HWY_NOINLINE void add_few_totals(const Rows& rows, const Block& block, double* totals,
                                 const Fetcher fetch_four) {
  constexpr Index kWidth = kSums + kSquares;
  const auto values = rows.values;
  const auto* const indices = rows.indices;
  for (Index row = 0; row < block.rows.count; ++row) {
    double factors[kWidth];
    for (Index k = 0; k < kWidth; ++k) factors[k] = block.factors[k * kBlockStride + row];
    const auto add = [&](Index entry) {
      const double value = values[entry];
      double* const total = totals + Index{indices[entry]} * kWidth;
      for (Index k = 0; k < kWidth; ++k)
        total[k] += factors[k] * (k < kSums ? value : value * value);
    };
    const Index end = rows.ends[row];
    Index entry = rows.begins[row];
    for (; entry + 4 <= end; entry += 4) {
      rows.fetch_entries(entry);
      fetch_four(entry);
      for (Index next = 0; next < 4; ++next) add(entry + next);
    }
    HWY_UNROLL(1)
    for (; entry < end; ++entry) add(entry);
  }
}

template <class Rows>
HWY_NOINLINE void add_totals(const Sweep& job, const Rows& rows, const Block& block,
                             double* factors) {
  const Index sums = job.sums;
  const Index squares = job.square_sums;
  if (sums + squares == 0) return;
  if (job.centre == nullptr && ((sums == 1 && squares == 0) || (sums == 2 && squares == 1))) {
    return with_fetcher(next_weights(job, rows), rows.indices, [&](const auto& fetch) HWY_ATTR {
      sums == 1 ? add_few_totals<1, 0>(rows, block, job.totals, fetch)
                : add_few_totals<2, 1>(rows, block, job.totals, fetch);
    });
  }
  const bool far = is_far(job);
  for (Index row = 0; row < block.rows.count; ++row) {
    for (Index k = 0; k < sums + squares; ++k) factors[k] = block.factors[k * kBlockStride + row];
    for (Index entry = rows.begins[row]; entry < rows.ends[row]; ++entry) {
      if (far) rows.fetch_lines(entry, job.totals, sums + squares);
      const double value = rows.shifted(entry, job.centre);
      double* const total = job.totals + rows.indices[entry] * (sums + squares);
      add_multiple(value, factors, total, sums);
      if (squares > 0) add_multiple(value * value, factors + sums, total + sums, squares);
    }
  }
}

template <class Values, class Position>
void sweep_typed(const Sweep& job, Values values, const Position* indices, RowSet rows,
                 double* scratch, const BlockFunction& fill_factors) {
  Entries<Values, Position> entries;
  entries.values = values;
  entries.indices = indices;
  double* const side_by_side = scratch + block_scratch(job);
  for (Index position = 0, count = 0; position < rows.count; position += count) {
    const Index most = std::min(kBlockRows, rows.count - position);
    Index size = 0;
    for (count = 0; count < most && (size < kBlockEntries || count % kPadding != 0); ++count) {
      entries.begins[count] = row_start(job.features, rows[position + count]);
      entries.ends[count] = row_start(job.features, rows[position + count] + 1);
      size += entries.ends[count] - entries.begins[count];
    }
    const Index last = rows.picks == nullptr ? rows.first + rows.count : rows[position + count - 1];
    entries.size = entries.ends[count - 1] + size <= row_start(job.features, last) ? size : 0;
    const Block block = block_in(scratch, job, rows.part(position, count));
    start_scores(job, block);
    add_scores(job, entries, block, side_by_side);
    make_factors(job, block, fill_factors);
    add_totals(job, entries, block, side_by_side);
  }
}

}  // namespace

void sweep_sparse(const Sweep& job, RowSet rows, double* scratch,
                  const BlockFunction& fill_factors) {
  with_sparse_types(job.features, [&](auto values, const auto* indices) HWY_ATTR {
    sweep_typed(job, values, indices, rows, scratch, fill_factors);
  });
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(sweep_sparse);

void sweep_sparse(const Sweep& job, RowSet rows, double* scratch,
                  const BlockFunction& fill_factors) {
  HWY_DYNAMIC_DISPATCH(sweep_sparse)(job, rows, scratch, fill_factors);
}

}  // namespace ogive::kernels
#endif
