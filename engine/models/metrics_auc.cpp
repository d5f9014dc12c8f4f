// AUC = sum over (i in the class, j outside it) of w_i w_j ([s_i > s_j] + [s_i = s_j] / 2), over
// the product of the two total weights. A sample sort puts the scores in order: rows are dealt into
// ranges of score, and each range is then sorted and counted on its own, in cache. Ranks first
// trade their rows in the same way, so that each holds one stretch of the scores.
#include "engine/models/metrics_auc.h"

#include <algorithm>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>

#include "engine/runtime/memory_limit.h"
#include "engine/runtime/peers.h"
#include "engine/runtime/random.h"

namespace ogive {
namespace {

// 16 bytes a row, so a part and a range both fit in the second-level cache.
constexpr Index kPartRows = 1 << 15;
constexpr Index kRangeRows = 1 << 12;
constexpr Index kMostRanges = 1 << 10;
constexpr Index kSamplesPerRange = 16;
constexpr double kNanosecondsPerRow = 20;

struct PairCount {
  double inside = 0;
  double outside = 0;
  double ordered = 0;

  // Adds rows that all score higher than those counted so far.
  void append(const PairCount& higher) {
    ordered += higher.ordered + higher.inside * outside;
    inside += higher.inside;
    outside += higher.outside;
  }

  // For rows that all have one score, whose pairs count as half.
  void add_equal(RankedRow row) {
    const double weight = (row.weight + std::abs(row.weight)) / 2;
    inside += weight;
    outside += weight - row.weight;
  }
  void append_tie(const PairCount& tie) {
    append({tie.inside, tie.outside, tie.inside * tie.outside / 2});
  }
};

PairCount count_pairs(std::vector<RankedRow>& rows) {
  sort_by_score(rows);
  PairCount count;
  for (auto row = rows.begin(); row != rows.end();) {
    PairCount tie;
    for (const double score = row->score; row != rows.end() && row->score == score; ++row) {
      tie.add_equal(*row);
    }
    count.append_tie(tie);
  }
  return count;
}

// The score at which each of `count` ranges begins. The first is never read.
Vector choose_ranges(Index count, Index rows, const RankedRowSource& source, const Peers& peers) {
  std::vector<RankedRow> drawn;
  Random random(rows);
  for (Index draw = 0; draw < count * kSamplesPerRange / peers.size() && rows > 0; ++draw) {
    const Index row = random.below(rows);
    source(row, row + 1, drawn);
    trim_memory();
  }
  Vector own(drawn.size());
  std::ranges::transform(drawn, own.begin(), &RankedRow::score);
  Vector sample;
  for (const Vector& scores : peers.gather(std::move(own))) {
    sample.insert(sample.end(), scores.begin(), scores.end());
  }
  std::ranges::sort(sample);
  Vector starts(count);
  for (Index range = 1; range < count && !sample.empty(); ++range) {
    starts[range] = sample[range * std::ssize(sample) / count];
  }
  return starts;
}

// Some rows, grouped by range.
struct Part {
  std::vector<RankedRow> rows;
  std::vector<std::uint32_t> starts;
};

Part deal(const std::vector<RankedRow>& rows, const std::vector<double>& ranges) {
  // One step of every row's binary search at a time: no branches, and no row waits for another.
  std::vector<std::uint32_t> range_of(rows.size());
  for (auto step = static_cast<std::uint32_t>(ranges.size() / 2); step > 0; step /= 2) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      range_of[row] +=
          step * static_cast<std::uint32_t>(ranges[range_of[row] + step] <= rows[row].score);
    }
  }
  Part part{std::vector<RankedRow>(rows.size()), std::vector<std::uint32_t>(ranges.size() + 2)};
  for (const std::size_t range : range_of) ++part.starts[range + 2];
  for (std::size_t at = 2; at < part.starts.size(); ++at) part.starts[at] += part.starts[at - 1];
  for (std::size_t row = 0; row < rows.size(); ++row) {
    part.rows[part.starts[range_of[row] + 1]++] = rows[row];
  }
  return part;
}

PairCount count_in_memory(Index rows, const RankedRowSource& source, const Executor& executor) {
  const auto wanted =
      static_cast<std::uint64_t>(std::clamp<Index>(rows / kRangeRows, 1, kMostRanges));
  const Vector ranges =
      choose_ranges(static_cast<Index>(std::bit_floor(wanted)), rows, source, Peers(nullptr));
  const double nanoseconds = kNanosecondsPerRow * static_cast<double>(rows);
  std::vector<Part> parts((rows + kPartRows - 1) / kPartRows);
  executor.for_each(std::ssize(parts), nanoseconds, [&](Index part) {
    std::vector<RankedRow> entries;
    entries.reserve(std::min(rows, kPartRows));
    source(part * kPartRows, std::min(rows, (part + 1) * kPartRows), entries);
    parts[part] = deal(entries, ranges);
  });
  std::vector<PairCount> counts(ranges.size());
  executor.for_each(std::ssize(ranges), nanoseconds, [&](Index range) {
    std::vector<RankedRow> entries;
    entries.reserve(2 * rows / ranges.size());
    for (const Part& part : parts) {
      entries.insert(entries.end(), part.rows.begin() + part.starts[range],
                     part.rows.begin() + part.starts[range + 1]);
    }
    counts[range] = count_pairs(entries);
  });
  PairCount total;
  for (const PairCount& count : counts) total.append(count);
  return total;
}

// Scores and weights, side by side.
RankedRowSource pairs_from(const double* pairs) {
  return [pairs](Index first, Index end, std::vector<RankedRow>& out) {
    for (Index at = first; at < end; ++at) out.push_back({pairs[2 * at], pairs[2 * at + 1]});
  };
}

// Calls `use(range, entry)` for each entry, in order.
template <class Use>
void for_each_in_range(Index rows, const RankedRowSource& source, const Vector& starts,
                       const Use& use) {
  std::vector<RankedRow> entries;
  for (Index first = 0; first < rows; first += kPartRows) {
    entries.clear();
    source(first, std::min(rows, first + kPartRows), entries);
    for (const RankedRow& entry : entries) {
      use(std::upper_bound(starts.begin() + 1, starts.end(), entry.score) - starts.begin() - 1,
          entry);
    }
  }
}

// Rows that are too many for the memory limit are first dealt into a few ranges, in a buffer that
// may be a file. Those with a range's first score are only counted, so every range is smaller.
PairCount count_own_pairs(Index rows, const RankedRowSource& source, const Executor& executor) {
  constexpr Index kRanges = 16;
  constexpr Index kBytesPerRow = 8 * sizeof(RankedRow);
  if (rows <= std::max(memory_limit() / kBytesPerRow, kPartRows)) {
    return count_in_memory(rows, source, executor);
  }
  const Vector starts = choose_ranges(kRanges, rows, source, Peers(nullptr));
  const auto is_tie = [&](Index range, RankedRow row) {
    return range > 0 && row.score == starts[range];
  };
  std::vector<PairCount> ties(kRanges);
  std::vector<Index> ends(kRanges + 1);
  for_each_in_range(rows, source, starts, [&](Index range, RankedRow row) {
    if (is_tie(range, row)) return ties[range].add_equal(row);
    ++ends[range + 1];
  });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Buffer<double> dealt(2 * ends.back());
  for_each_in_range(rows, source, starts, [&](Index range, RankedRow row) {
    if (is_tie(range, row)) return;
    dealt[2 * ends[range]] = row.score;
    dealt[2 * ends[range]++ + 1] = row.weight;
  });
  PairCount total;
  for (Index range = 0, first = 0; range < kRanges; first = ends[range++]) {
    total.append_tie(ties[range]);
    total.append(
        count_own_pairs(ends[range] - first, pairs_from(dealt.data() + 2 * first), executor));
  }
  return total;
}

PairCount count_shared_pairs(Index rows, const RankedRowSource& source, const Executor& executor) {
  const Peers peers(executor);
  const Vector starts = choose_ranges(peers.size(), rows, source, peers);
  std::vector<Vector> parcels(peers.size());
  for_each_in_range(rows, source, starts, [&](Index range, RankedRow row) {
    parcels[range].insert(parcels[range].end(), {row.score, row.weight});
  });
  Buffer<double> stretch;
  for (const Vector& parcel : peers.deal(std::move(parcels))) {
    stretch.insert(stretch.end(), parcel.begin(), parcel.end());
  }
  const PairCount own =
      count_own_pairs(std::ssize(stretch) / 2, pairs_from(stretch.data()), executor);
  PairCount total;
  for (const Vector& count : peers.gather(Vector{own.inside, own.outside, own.ordered})) {
    total.append({count[0], count[1], count[2]});
  }
  return total;
}

}  // namespace

void sort_by_score(std::vector<RankedRow>& rows) {
  boost::sort::pdqsort_branchless(rows.begin(), rows.end(),
                                  [](RankedRow a, RankedRow b) { return a.score < b.score; });
}

std::optional<double> area_under_roc(Index rows, const RankedRowSource& source,
                                     const Executor& executor) {
  const PairCount total =
      (executor.ranks() != nullptr ? count_shared_pairs : count_own_pairs)(rows, source, executor);
  if (total.inside == 0 || total.outside == 0) return std::nullopt;
  return total.ordered / total.inside / total.outside;
}

}  // namespace ogive
