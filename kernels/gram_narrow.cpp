// One Gram matrix of narrow rows whose weights are not negative. Rows times the roots of their
// weights serve as both sides of the product, so they are packed once, and stay in L1.
#include <algorithm>

#include "kernels/gram_layouts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gram_narrow.cpp"
#include <hwy/foreach_target.h>

#include "kernels/scatter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {
namespace {

// Packed rows take about half of L1, and the totals some of the rest.
constexpr Index kPackedElements = 2048;

// Contiguous rows have their last vector overlap the one before.
template <class T>
HWY_NOINLINE void pack(const Gram& job, const T* values, RowSet rows, const double* centre,
                       const double* roots, Index run, double* packed) {
  const MatrixView x = job.features;
  const Index columns = job.columns();
  if (x.column_stride == 1 && job.chosen == nullptr && columns >= kLanes) {
    for (Index row = 0; row < rows.count; ++row, packed += run) {
      const T* const source = values + rows[row] * x.row_stride;
      const Vec root = broadcast(roots[row]);
      const auto copy = [&](Index at) HWY_ATTR {
        store((load(source + at) - load(centre + at)) * root, packed + at);
      };
      HWY_UNROLL(2)
      for (Index at = 0; at < columns - kLanes; at += kLanes) copy(at);
      copy(columns - kLanes);
    }
    return;
  }
  for (Index term = 0; term < columns; ++term) {
    const T* const source =
        values + (job.chosen != nullptr ? job.chosen[term] : term) * x.column_stride;
    const double own = centre[term];
    for (Index row = 0; row < rows.count; ++row)
      packed[row * run + term] = (source[rows[row] * x.row_stride] - own) * roots[row];
  }
}

template <class T>
void add_typed(const Gram& job, const T* values, RowSet rows, double* scratch) {
  const Index columns = job.columns();
  const Index run = round_up(columns, std::max(kLanes, kScatterLines));
  const Index most = std::min(kPackedElements / run, kMostPanelRows);
  double* const centre = scratch;
  double* const sums = centre + round_up(run, kPadding);
  double* const roots = sums + round_up(run + 1, kPadding);
  double* const packed = roots + kMostPanelRows;
  std::fill(centre, roots, 0.0);
  for (Index term = 0; term < columns && job.centre != nullptr; ++term)
    centre[term] = job.centre[job.chosen != nullptr ? job.chosen[term] : term];
  for (Index row = 0; row < std::min(most, rows.count) && run > columns; ++row)
    std::fill(packed + row * run + columns, packed + (row + 1) * run, 0.0);

  // Where the rows are neighbours, as many again are fetched: the caller's next.
  const Index stride = job.features.row_stride;
  const bool adjacent = rows[rows.count - 1] - rows[0] < 2 * rows.count && stride > 0;
  Lookahead ahead{reinterpret_cast<const char*>(values + rows[rows.count - 1] * stride),
                  adjacent ? std::min<Index>(stride * sizeof(T) / scatter_tiles(columns), 64) : 0};
  Vec total = zero();
  const Index parts = (rows.count + most - 1) / most;
  for (Index part = 0; part < parts; ++part) {
    const Index first = rows.count * part / parts;
    const Index count = rows.count * (part + 1) / parts - first;
    for (Index row = 0; row < count; ++row) roots[row] = weight_of(job, 0, first + row);
    std::fill(roots + count, roots + round_up(count, kLanes), 0.0);
    for (Index row = 0; row < count; row += kLanes) {
      total = total + load(roots + row);
      store(hn::Sqrt(load(roots + row)), roots + row);
    }
    pack(job, values, rows.part(first, count), centre, roots, run, packed);
    const RootedRows rooted{packed, roots, count, columns, run};
    ahead = add_products(rooted, job.totals, total_stride(job), ahead);
    if (job.with_ones) add_sums(rooted, sums);
  }
  if (!job.with_ones) return;
  sums[columns] = sum_of(total);
  for (Index term = 0; term <= columns; ++term)
    job.totals[term * total_stride(job) + columns] += sums[term];
}

}  // namespace

void add_narrow_gram(const Gram& job, RowSet rows, double* scratch) {
  with_real_type(job.features,
                 [&](const auto* values) HWY_ATTR { add_typed(job, values, rows, scratch); });
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(add_narrow_gram);

void add_narrow_gram(const Gram& job, RowSet rows, double* scratch) {
  HWY_DYNAMIC_DISPATCH(add_narrow_gram)(job, rows, scratch);
}

}  // namespace ogive::kernels
#endif
