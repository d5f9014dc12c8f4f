// Each row adds the products of its stored values, pair by pair.
#include <algorithm>
#include <new>

#include "kernels/gram_layouts.h"

namespace ogive::kernels {
namespace {

struct Entry {
  Index term;
  double value;
};

// Two rows of the matrix at once, to halve the reads of the entries and the loop exits.
template <bool kOnes>
void add_pairs(const Entry* entries, Index count, double weight, double* total, Index stride) {
  Index first = 0;
  for (; first + 2 <= count; first += 2) {
    double* const upper = total + entries[first].term * stride;
    double* const lower = total + entries[first + 1].term * stride;
    const double upper_factor = kOnes ? weight : weight * entries[first].value;
    const double lower_factor = kOnes ? weight : weight * entries[first + 1].value;
    upper[entries[first].term] += upper_factor * entries[first].value;
    for (Index second = first + 1; second < count; ++second) {
      const auto [term, value] = entries[second];
      upper[term] += kOnes ? weight : upper_factor * value;
      lower[term] += kOnes ? weight : lower_factor * value;
    }
  }
  if (first < count) {
    const auto [term, value] = entries[first];
    total[term * stride + term] += weight * value * value;
  }
}

template <class Values, class Position>
void add_typed(const Gram& job, Values values, const Position* indices, RowSet rows,
               const Index* term_of, Entry* entries) {
  for (Index position = 0; position < rows.count; ++position) {
    Index count = 0;
    bool sorted = true;
    bool ones = true;
    const Index end = row_start(job.features, rows[position] + 1);
    for (Index entry = row_start(job.features, rows[position]), last = -1; entry < end; ++entry) {
      const Index column = indices[entry];
      const double value = values[entry] - (job.centre != nullptr ? job.centre[column] : 0);
      entries[count] = {term_of != nullptr ? term_of[column] : column, value};
      count += entries[count].term >= 0 ? 1 : 0;
      sorted &= column > last;
      ones &= value == 1;
      last = column;
    }
    if (!sorted) {
      std::sort(entries, entries + count, [](Entry a, Entry b) { return a.term < b.term; });
    }
    if (job.with_ones) entries[count++] = {job.columns(), 1};
    for (Index matrix = 0; matrix < job.matrices; ++matrix) {
      const double weight = weight_of(job, matrix, position);
      if (weight == 0) continue;
      (ones ? add_pairs<true> : add_pairs<false>)(entries, count, weight, total_of(job, matrix),
                                                  total_stride(job));
    }
  }
}

}  // namespace

void add_sparse_gram(const Gram& job, RowSet rows, double* scratch) {
  const Index most_entries = job.terms() + 1;
  auto* const entries = new (scratch) Entry[most_entries];
  Index* term_of = nullptr;
  if (job.chosen != nullptr) {
    term_of = new (scratch + 2 * most_entries) Index[job.features.columns];
    std::fill_n(term_of, job.features.columns, -1);
    for (Index term = 0; term < job.chosen_count; ++term) term_of[job.chosen[term]] = term;
  }
  with_sparse_types(job.features, [&](auto values, const auto* indices) {
    add_typed(job, values, indices, rows, term_of, entries);
  });
}

}  // namespace ogive::kernels
