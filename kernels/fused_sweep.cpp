#include "kernels/fused_sweep.h"

#include "kernels/sweep_block.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fused_sweep.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lines-inl.h"
#include "kernels/row_losses-inl.h"
#include "kernels/sweep_block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {
namespace {

// Wider rows keep memory busy anyway, and would not stay in L1 from the first stage to the last.
constexpr Index kMostColumns = 256;
// Far enough ahead to cover the latency of memory.
constexpr std::uintptr_t kRowsAhead = 8192;
// Memory serves runs of one column far faster than a line from each, so they are fetched that way.
constexpr std::uintptr_t kRunBytes = 2048;
// Each half of a vector's loss takes about as long as this many steps of a tile.
constexpr Index kLossSteps = 2;
constexpr std::uintptr_t kCacheLine = 64;

// Scores and totals of a few contiguous rows, which fetch later rows as they go.
template <class T>
class RowTiles {
 public:
  static constexpr Index kRows = std::max(kTile, kLanes);

  RowTiles(const Sweep& job, const T* values, Index first, const double* centre, double* totals)
      : lines_{values + first * job.features.row_stride, job.features.row_stride, kBlockRows,
               job.features.columns, centre},
        weights_(job.weights),
        square_weights_(job.square_weights),
        totals_(totals) {
    const auto bytes =
        static_cast<std::uint32_t>(kTile * std::min(lines_.stride, 2 * lines_.length) * sizeof(T));
    const auto steps = static_cast<std::uint32_t>(2 * round_up(lines_.length, kLanes) / kLanes +
                                                  2 * kLossSteps * kTile / kLanes);
    fetcher_ = {reinterpret_cast<std::uintptr_t>(lines_.first) + kRowsAhead,
                (bytes + steps - 1) / steps};
  }

  HWY_INLINE void fetch_during_loss() {
    for (Index k = 0; k < kLossSteps; ++k) fetcher_.template advance<1>();
  }

  HWY_INLINE void score(Index first, double* scores) {
    for (Index row = first; row < first + kRows; row += kTile) {
      if (square_weights_ == nullptr) {
        dot_tile<1, kTile>(lines_, row, weights_, 0, scores, 0, fetcher_);
      } else {
        dot_tile<2, kTile, true>(lines_, row, weights_, square_weights_ - weights_, scores,
                                 kBlockStride, fetcher_);
      }
    }
  }

  HWY_INLINE void accumulate(Index first, const double* slopes) {
    for (Index row = first; row < first + kRows; row += kTile) {
      Vec factors[kTile];
      for (Index line = 0; line < kTile; ++line) factors[line] = broadcast(slopes[row + line]);
      // The last vector overlaps the one before, but has totals of its own.
      const auto add = [&](Index place, double* total) HWY_ATTR {
        fetcher_.template advance<1>();
        Vec sum = load(total);
        for (Index line = 0; line < kTile; ++line)
          sum = hn::MulAdd(lines_.at(row + line, place), factors[line], sum);
        store(sum, total);
      };
      Index place = 0;
      for (; place + kLanes < lines_.length; place += kLanes) add(place, totals_ + place);
      add(lines_.length - kLanes, totals_ + place);
    }
  }

  static double total(const double* totals, Index columns, Index column) {
    return totals[column < (columns - 1) / kLanes * kLanes
                      ? column
                      : column + round_up(columns, kLanes) - columns];
  }

 private:
  struct Fetcher {
    std::uintptr_t next = 0;
    std::uintptr_t bytes = 0;

    template <Index kOutputs>
    HWY_INLINE void advance() {
      prefetch(next);
      if constexpr (kTile * kLanes * sizeof(T) > 2 * kCacheLine) prefetch(next + bytes / 2);
      next += bytes;
    }
  };

  Fetcher fetcher_;
  Lines<T, Centre::along> lines_;
  const double* weights_;
  const double* square_weights_;
  double* totals_;
};

// The same for contiguous columns. Each column's total is a whole vector until the end.
template <class T>
class ColumnTiles {
 public:
  static constexpr Index kRows = std::max<Index>(2 * kLanes, 2 * kCacheLine / sizeof(double));

  ColumnTiles(const Sweep& job, const T* values, Index first, const double* centre, double* totals)
      : lines_{values + first, job.features.column_stride, job.features.columns, kBlockRows,
               centre},
        weights_(job.weights),
        square_weights_(job.square_weights),
        totals_(totals) {
    const std::uintptr_t into_run = first / kBlockRows * kBlockRows * sizeof(T) % kRunBytes;
    next_runs_ = reinterpret_cast<std::uintptr_t>(lines_.first) - into_run + kRunBytes;
    fetched_ = into_run * lines_.count;
  }

  void fetch_during_loss() const {}

  HWY_INLINE void score(Index first, double* scores) {
    combine<true>(lines_, first, weights_, scores);
    if (square_weights_ != nullptr)
      combine<false>(lines_.squared(), first, square_weights_, scores + kBlockStride);
  }

  HWY_INLINE void accumulate(Index first, const double* slopes) {
    Vec factors[kVectors];
    for (Index v = 0; v < kVectors; ++v) factors[v] = load(slopes + first + v * kLanes);
    for (Index column = 0; column < lines_.count; ++column) {
      if constexpr (kRows * sizeof(T) > kCacheLine) fetch();
      Vec sum = load(totals_ + column * kLanes);
      for (Index v = 0; v < kVectors; ++v)
        sum = hn::MulAdd(lines_.at(column, first + v * kLanes), factors[v], sum);
      store(sum, totals_ + column * kLanes);
    }
  }

  static double total(const double* totals, Index /*columns*/, Index column) {
    return sum_of(load(totals + column * kLanes));
  }

 private:
  static constexpr Index kVectors = kRows / kLanes;

  HWY_INLINE void fetch() {
    prefetch(next_runs_ + fetched_ / kRunBytes * lines_.stride * sizeof(T) + fetched_ % kRunBytes);
    fetched_ += kCacheLine;
  }

  template <bool kFetches, class Source>
  HWY_INLINE void combine(const Source& lines, Index first, const double* weights, double* scores) {
    Vec sums[kVectors];
    for (Index v = 0; v < kVectors; ++v) sums[v] = load(scores + first + v * kLanes);
    for (Index column = 0; column < lines.count; ++column) {
      if constexpr (kFetches) fetch();
      const Vec weight = broadcast(weights[column]);
      for (Index v = 0; v < kVectors; ++v)
        sums[v] = hn::MulAdd(lines.at(column, first + v * kLanes), weight, sums[v]);
    }
    for (Index v = 0; v < kVectors; ++v) store(sums[v], scores + first + v * kLanes);
  }

  std::uintptr_t next_runs_ = 0;
  std::uintptr_t fetched_ = 0;
  Lines<T, Centre::across> lines_;
  const double* weights_;
  const double* square_weights_;
  double* totals_;
};

// Each stage works on rows that the stage before finished a turn ago, so none waits for another.
template <class Tiles>
HWY_NOINLINE HWY_FLATTEN void sweep_block(const Tiles& given_tiles, const LossBlock& given,
                                          bool squared, double* scores, LossSum& total_loss,
                                          double* total_slopes) {
  constexpr Index kRows = Tiles::kRows;
  Tiles tiles = given_tiles;
  const LossBlock block = given;
  LossSum loss = total_loss;
  Vec slopes = load(total_slopes);
  const auto in_block = [](Index first) { return first >= 0 && first < kBlockRows; };
  for (Index first = 0; first < kBlockRows + 3 * kRows; first += kRows) {
    if (in_block(first)) tiles.score(first, scores);
    for (Index row = first - kRows; row < first && in_block(first - kRows); row += kLanes) {
      if (!squared) start_logistic(block, row);
      tiles.fetch_during_loss();
    }
    if (in_block(first - 3 * kRows)) tiles.accumulate(first - 3 * kRows, block.slopes);
    for (Index row = first - 2 * kRows; row < first - kRows && in_block(first - 2 * kRows);
         row += kLanes) {
      squared ? finish_squared(block, 0, row, loss) : finish_logistic(block, row, loss);
      tiles.fetch_during_loss();
      slopes = slopes + load(block.slopes + row);
    }
  }
  total_loss = loss;
  store(slopes, total_slopes);
}

template <class Tiles, class T>
double sweep_tiles(Sweep job, const T* values, RowSet rows, bool squared, double* scratch,
                   const std::function<LossBlock(const Block&)>& prepare,
                   const BlockFunction& inspect) {
  const Index columns = job.features.columns;
  // The intercept's total, then the columns', then zeros to stand in for a centre.
  double* const totals = scratch + block_scratch(job);
  std::fill_n(totals, (columns + 2) * kLanes + columns, 0.0);
  const double* const centre = job.centre != nullptr ? job.centre : totals + (columns + 2) * kLanes;
  if (job.square_weights != nullptr) {
    // A tile reads both sets of weights from one array.
    double* const both = totals + (columns + 2) * kLanes + columns;
    std::copy_n(job.square_weights, columns, std::copy_n(job.weights, columns, both));
    job.weights = both;
    job.square_weights = both + columns;
  }
  LossSum loss;
  for (Index position = 0; position < rows.count; position += kBlockRows) {
    const Block block = block_in(scratch, job, rows.part(position, kBlockRows));
    start_scores(job, block);
    const Tiles tiles(job, values, block.rows.first, centre, totals + kLanes);
    sweep_block(tiles, prepare(block), squared, block.scores, loss, totals);
    if (inspect) inspect(block);
  }
  for (Index column = 0; column < columns; ++column)
    job.totals[column] += Tiles::total(totals + kLanes, columns, column);
  job.totals[columns] += sum_of(load(totals));
  return loss.total();
}

bool lies_in_long_rows(const MatrixView& x) {
  return x.column_stride == 1 && x.columns >= kLanes && x.row_stride >= x.columns;
}

}  // namespace

bool can_fuse(const Sweep& job, RowSet rows) {
  const MatrixView& x = job.features;
  return !x.is_sparse() && rows.picks == nullptr && job.scores.outputs == 1 && job.sums == 1 &&
         job.square_sums == 0 && x.columns <= kMostColumns &&
         (lies_in_long_rows(x) || x.row_stride == 1);
}

double fused_sweep(const Sweep& job, RowSet rows, bool squared, double* scratch,
                   const std::function<LossBlock(const Block&)>& prepare,
                   const BlockFunction& inspect) {
  return with_real_type(job.features, [&]<class T>(const T* values) HWY_ATTR {
    return lies_in_long_rows(job.features)
               ? sweep_tiles<RowTiles<T>>(job, values, rows, squared, scratch, prepare, inspect)
               : sweep_tiles<ColumnTiles<T>>(job, values, rows, squared, scratch, prepare, inspect);
  });
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(can_fuse);
HWY_EXPORT(fused_sweep);

bool can_fuse(const Sweep& job, RowSet rows) { return HWY_DYNAMIC_DISPATCH(can_fuse)(job, rows); }

Index fused_scratch(const Sweep& job) {
  return block_scratch(job) + (job.features.columns + 2) * (kPadding + 3);
}

double fused_sweep(const Sweep& job, RowSet rows, bool squared, double* scratch,
                   const std::function<LossBlock(const Block&)>& prepare,
                   const BlockFunction& inspect) {
  return HWY_DYNAMIC_DISPATCH(fused_sweep)(job, rows, squared, scratch, prepare, inspect);
}

}  // namespace ogive::kernels
#endif
