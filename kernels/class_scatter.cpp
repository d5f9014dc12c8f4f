#include "kernels/class_scatter.h"

#include <bit>
#include <cmath>

#include "kernels/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/class_scatter.cpp"
#include <hwy/foreach_target.h>

#include "kernels/scatter-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {
namespace {

void empty_buffer(Index columns, double* own, Lookahead ahead) {
  const ScatterLayout at(columns);
  const RootedRows rows{own + at.buffer, own + at.roots, std::bit_cast<Index>(own[at.waiting]),
                        columns, at.run};
  own[at.waiting] = 0;
  add_products(rows, own + at.products, at.run, ahead);
  add_sums(rows, own + at.sums);
}

template <class T>
void scatter_of(const T* values, const ClassRows tile, double* classes) {
  const Index columns = tile.rows.columns;
  const Index stride = tile.rows.row_stride;
  const ScatterLayout at(columns);
  // Buffers fill at uneven times, so each fetches twice the rows that it takes on average.

  const Index step = std::min<Index>(2 * stride * Index{sizeof(T)} / scatter_tiles(columns), 64);
  for (Index row = 0; row < tile.rows.rows; ++row) {
    if (tile.weights != nullptr && tile.weights[row] == 0) continue;
    const double root = tile.weights == nullptr ? 1 : std::sqrt(tile.weights[row]);
    const T* in = values + row * stride;
    double* own = classes + tile.classes[row] * at.size;
    const auto waiting = std::bit_cast<Index>(own[at.waiting]);
    own[at.waiting] = std::bit_cast<double>(waiting + 1);
    own[at.roots + waiting] = root;
    double* z = own + at.buffer + waiting * at.run;
    for (Index column = 0; column < columns; column += kLanes) {
      __builtin_prefetch(in + column + 8 * stride);
      store((load(in + column) - load(own + at.centre + column)) * broadcast(root), z + column);
    }
    if (waiting + 1 == kScatterRows) {
      empty_buffer(columns, own, {reinterpret_cast<const char*>(in + 8 * stride), step});
    }
  }
}

}  // namespace

void add_class_scatter(const ClassRows& tile, double* classes) {
  with_real_type(tile.rows,
                 [&](const auto* values) HWY_ATTR { scatter_of(values, tile, classes); });
}

void finish_class_scatter(Index columns, double* own) {
  empty_buffer(columns, own, {reinterpret_cast<const char*>(own), 0});
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(add_class_scatter);
HWY_EXPORT(finish_class_scatter);

void add_scatter(const ClassRows& rows, double* classes) {
  HWY_DYNAMIC_DISPATCH(add_class_scatter)(rows, classes);
}

void finish_scatter(Index columns, double* one_class) {
  HWY_DYNAMIC_DISPATCH(finish_class_scatter)(columns, one_class);
}

}  // namespace ogive::kernels
#endif
