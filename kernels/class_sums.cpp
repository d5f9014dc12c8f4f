#include "kernels/class_sums.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

#include "kernels/rows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/class_sums.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {
namespace {

// Far enough ahead to hide memory's latency, and near enough to stay in L1.
constexpr Index kPrefetchBytes = 4096;

// Calls `add(x, weight, class, column)` for each vector of each row.
template <class T, class Add>
HWY_INLINE void for_each_vector(const ClassRows& tile, const Add& add) {
  const auto* values = static_cast<const T*>(tile.rows.values);
  const Index rows = tile.rows.rows;
  const Index columns = tile.rows.columns;
  const Index stride = tile.rows.row_stride;
  const Index reach = kPrefetchBytes / Index{sizeof(T)};
  const Index ahead = columns >= reach ? reach : (reach / columns + 1) * stride;
  const std::int32_t* classes = tile.classes;
  const double* weights = tile.weights;
  for (Index row = 0; row < rows; ++row) {
    if (weights != nullptr && weights[row] == 0) continue;
    const Vec weight = broadcast(weights == nullptr ? 1.0 : weights[row]);
    const Index group = classes[row];
    const T* in = values + row * stride;
    for (Index column = 0; column < columns; column += kLanes) {
      hwy::Prefetch(in + column + ahead);
      add(load(in + column), weight, group, column);
    }
  }
}

template <class T, bool kSkipMissing>
void moments_of(const ClassRows& tile, double* moments) {
  const Index run = padded_columns(tile.rows.columns);
  for_each_vector<T>(tile, [=](Vec x, Vec weight, Index group, Index column) HWY_ATTR {
    double* at = moments + group * moment_runs * run + column;
    Vec shift = load(at);
    if constexpr (kSkipMissing) {
      shift = hn::IfThenElse(hn::IsNaN(shift), x, shift);
      store(shift, at);
      weight = hn::IfThenZeroElse(hn::IsNaN(x), weight);
      store(hn::Add(load(at + weight_run * run), weight), at + weight_run * run);
    }
    Vec gap = hn::Sub(x, shift);
    if constexpr (kSkipMissing) gap = hn::IfThenZeroElse(hn::IsNaN(x), gap);
    const Vec weighted = hn::Mul(weight, gap);
    store(hn::Add(load(at + sum_run * run), weighted), at + sum_run * run);
    store(hn::MulAdd(weighted, gap, load(at + square_run * run)), at + square_run * run);
  });
}

// Returns the count that x stands for, or 0 where it breaks the rule, and sets `broken` there.
HWY_INLINE Vec read_count(Vec x, const CountRule rule, Vec& broken) {
  const Vec one = broadcast(1.0);
  auto valid = hn::IsFinite(x);
  if (rule.binarize) {
    x = hn::IfThenElseZero(hn::Gt(x, broadcast(rule.threshold)), one);
  } else if (rule.binary) {
    valid = hn::Or(hn::Eq(x, zero()), hn::Eq(x, one));
  } else {
    valid = hn::And(valid, hn::Ge(x, zero()));
  }
  broken = hn::IfThenZeroElse(valid, one);
  return hn::IfThenElseZero(valid, x);
}

template <class T>
bool counts_of(const ClassRows& tile, const CountRule rule, double* sums) {
  const Index columns = tile.rows.columns;
  const Index run = padded_columns(columns);
  Vec any = zero();
  for_each_vector<T>(tile, [&](Vec x, Vec weight, Index group, Index column) HWY_ATTR {
    if (column + kPadding > columns)
      x = hn::IfThenElseZero(hn::FirstN(kDoubles, columns - column), x);
    Vec broken = zero();
    x = read_count(x, rule, broken);
    any = hn::Or(any, broken);
    double* at = sums + group * run + column;
    store(hn::MulAdd(weight, x, load(at)), at);
  });
  return hn::AllTrue(kDoubles, hn::Eq(any, zero()));
}

template <class T>
bool screen(const T* values, Index count, const CountRule rule, double* out) {
  Vec any = zero();
  Vec broken = any;
  Index at = 0;
  for (; at + kLanes <= count; at += kLanes) {
    const Vec x = read_count(load(values + at), rule, broken);
    any = hn::Or(any, broken);
    if (out != nullptr) store(x, out + at);
  }
  std::array<double, kPadding> tail{};
  std::copy(values + at, values + count, tail.begin());
  store(read_count(load(tail.data()), rule, broken), tail.data());
  if (out != nullptr) std::copy_n(tail.begin(), count - at, out + at);
  return hn::AllTrue(kDoubles, hn::Eq(hn::Or(any, broken), zero()));
}

}  // namespace

void add_class_moments(const ClassRows& tile, bool skip_missing, double* moments) {
  if (tile.rows.type == Type::float32) {
    (skip_missing ? moments_of<float, true> : moments_of<float, false>)(tile, moments);
  } else {
    (skip_missing ? moments_of<double, true> : moments_of<double, false>)(tile, moments);
  }
}

bool add_class_counts(const ClassRows& tile, const CountRule& rule, double* sums) {
  return tile.rows.type == Type::float32 ? counts_of<float>(tile, rule, sums)
                                         : counts_of<double>(tile, rule, sums);
}

bool screen_values(Type type, const void* values, Index count, const CountRule& rule, double* out) {
  return type == Type::float32 ? screen(static_cast<const float*>(values), count, rule, out)
                               : screen(static_cast<const double*>(values), count, rule, out);
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(add_class_moments);
HWY_EXPORT(add_class_counts);
HWY_EXPORT(screen_values);

void add_moments(const ClassRows& rows, double* moments) {
  HWY_DYNAMIC_DISPATCH(add_class_moments)(rows, false, moments);
}

void add_observed_moments(const ClassRows& rows, double* moments) {
  HWY_DYNAMIC_DISPATCH(add_class_moments)(rows, true, moments);
}

bool add_counts(const ClassRows& rows, const CountRule& rule, double* sums) {
  return HWY_DYNAMIC_DISPATCH(add_class_counts)(rows, rule, sums);
}

bool screen_counts(Type type, const void* values, Index count, const CountRule& rule, double* out) {
  return HWY_DYNAMIC_DISPATCH(screen_values)(type, values, count, rule, out);
}

}  // namespace ogive::kernels
#endif
