// A blocked product in the manner of Goto and van de Geijn, "Anatomy of high-performance matrix
// multiplication", 2008. Rows are packed into panels three vectors wide, and again, weighted, into
// narrow strips; one strip times one panel is a tile of the result, which stays in registers.
#include <algorithm>
#include <new>

#include "kernels/gram_layouts.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gram_dense.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ogive::kernels::HWY_NAMESPACE {
namespace {

template <class Real>
class DenseGram {
 public:
  DenseGram(const Gram& job, double* scratch)
      : job_(job),
        width_(round_up(job.terms(), kWidth)),
        strip_end_(
            std::min(round_up(job.terms(), kStrip), job.row_limit > 0 ? job.row_limit : width_)),
        rows_(width_ <= kNarrow ? kNarrowRows : kRows),
        line_stride_(width_ + kPadding),
        lines_(scratch),
        centres_(lines_ + kLines * line_stride_),
        scales_(centres_ + width_),
        inverse_scales_(scales_ + width_),
        panels_(new (scratch + round_up(kLines * line_stride_ + 3 * width_, kPadding))
                    Real[(round_up(width_, kPanel) + width_) * kRows]),
        strips_(panels_ + round_up(width_, kPanel) * rows_) {
    for (Index term = 0; term < width_; ++term) {
      const bool centred = job.centre != nullptr && term < job.columns();
      centres_[term] = centred ? job.centre[column_of(term)] : 0;
      scales_[term] = kFloat && term < job.terms() ? job.float_scales[term] : 1;
      inverse_scales_[term] = 1 / scales_[term];
    }
    for (double* line = lines_; line < centres_; line += line_stride_) {
      std::fill(line + job.columns(), line + width_, 0.0);
      if (job.with_ones) line[job.columns()] = 1;
    }
  }

  template <class T>
  void add(const T* values, RowSet rows) {
    // Equal parts, since a short last one would pay for the whole result.
    const Index parts = (rows.count + rows_ - 1) / rows_;
    for (Index part = 0; part < parts; ++part) {
      const Index first = rows.count * part / parts;
      const Index count = rows.count * (part + 1) / parts - first;
      pack_panels(values, rows.part(first, count));
      for (Index matrix = 0; matrix < job_.matrices; ++matrix) {
        pack_strips(matrix, first, count);
        multiply(count, total_of(job_, matrix));
      }
    }
  }

 private:
  using Reals = hn::CappedTag<Real, 64 / sizeof(Real)>;
  using RealVec = hn::Vec<Reals>;
  static constexpr bool kFloat = std::is_same_v<Real, float>;
  static constexpr Index kRealLanes = hn::MaxLanes(Reals());
  static constexpr Index kVectors = 3;
  static constexpr Index kStrip = kLanes == 8 ? 8 : 4;
  static constexpr Index kWidth = std::max(kRealLanes, kStrip);
  static constexpr Index kPanel = kVectors * kRealLanes;
  static constexpr Index kRows =
      std::min<Index>(kPanelBytes / (kPanel * sizeof(Real)), kMostPanelRows);
  // Narrow rows go in shorter runs, so that all their panels and strips stay in L1 together.
  static constexpr Index kNarrow = 384 / sizeof(Real);
  static constexpr Index kNarrowRows = 52;
  // Rows that are gathered together, so that column-major input is read in whole cache lines.
  static constexpr Index kLines = 2 * kPadding;

  [[nodiscard]] Index column_of(Index term) const {
    return job_.chosen != nullptr ? job_.chosen[term] : term;
  }
  [[nodiscard]] HWY_INLINE Real* packed(Index row, Index term) const {
    return panels_ + (term / kPanel * rows_ + row) * kPanel + term % kPanel;
  }

  template <class T>
  HWY_INLINE void pack_vector(const T* source, Index term, Real* out) const {
    const Vec value = load(source + term) - load(centres_ + term);
    if constexpr (kFloat) {
      const hn::Rebind<float, Doubles> floats;
      hn::StoreU(hn::DemoteTo(floats, value * load(scales_ + term)), floats, out);
    } else {
      store(value, out);
    }
  }

  template <class T>
  HWY_NOINLINE void pack_panels(const T* values, RowSet rows) const {
    const MatrixView x = job_.features;
    const Index columns = job_.columns();
    const bool contiguous = x.column_stride == 1 && job_.chosen == nullptr;
    const Index in_place = contiguous ? columns / kLanes * kLanes : 0;
    for (Index first = 0; first < rows.count; first += kLines) {
      const Index count = std::min(kLines, rows.count - first);
      const T* sources[kLines];
      for (Index row = 0; row < count; ++row)
        sources[row] = values + rows[first + row] * x.row_stride;
      for (Index term = in_place; term < columns; ++term) {
        const Index offset = column_of(term) * x.column_stride;
        for (Index row = 0; row < count; ++row)
          lines_[row * line_stride_ + term] = sources[row][offset];
      }
      for (Index panel = 0; panel < width_; panel += kPanel) {
        const Index end = std::min(panel + kPanel, width_);
        const Index middle = std::clamp(in_place, panel, end);
        Real* out = packed(first, panel) - panel;
        for (Index row = 0; row < count; ++row, out += kPanel) {
          Index term = panel;
          for (; term < middle; term += kLanes) pack_vector(sources[row], term, out + term);
          for (; term < end; term += kLanes)
            pack_vector(lines_ + row * line_stride_, term, out + term);
        }
      }
    }
  }

  HWY_NOINLINE void pack_strips(Index matrix, Index first, Index count) {
    // In float32, weights are relative to the largest, and negligible ones must not turn subnormal.
    weight_scale_ = 1;
    if constexpr (kFloat) {
      double largest = 0;
      for (Index row = 0; row < count; ++row) {
        largest = std::max(largest, std::abs(weight_of(job_, matrix, first + row)));
      }
      if (largest > 0) weight_scale_ = largest;
    }
    Real weights[kRows];
    const double inverse_scale = 1 / weight_scale_;
    for (Index row = 0; row < count; ++row) {
      const double weight = weight_of(job_, matrix, first + row) * inverse_scale;
      weights[row] = kFloat && std::abs(weight) < 1e-18 ? 0 : static_cast<Real>(weight);
    }
    const hn::CappedTag<Real, kStrip> piece;
    constexpr Index kPiece = hn::MaxLanes(piece);
    for (Index term = 0; term < strip_end_; term += kPiece) {
      const Real* const source = packed(0, term);
      Real* const out = strips_ + term / kStrip * kStrip * rows_ + term % kStrip;
      for (Index row = 0; row < count; ++row) {
        hn::StoreU(hn::LoadU(piece, source + row * kPanel) * hn::Set(piece, weights[row]), piece,
                   out + row * kStrip);
      }
    }
  }

  template <Index kCount>
  HWY_NOINLINE void add_tile(Index strip, Index term, Index count, double* total) const {
    const Reals reals;
    const Index stride = total_stride(job_);
    double* const corner = total + strip * stride + term;
    RealVec sums[kStrip][kCount];
    HWY_UNROLL(8)
    for (Index line = 0; line < kStrip; ++line) {
      for (Index v = 0; v < kCount; ++v) sums[line][v] = hn::Zero(reals);
      for (Index at = 0; at < kCount * kRealLanes; at += kPadding) {
        __builtin_prefetch(corner + line * stride + at);
      }
    }
    const Real* across = packed(0, term);
    const Real* down = strips_ + strip * rows_;
    HWY_UNROLL(2)
    for (Index row = 0; row < count; ++row, across += kPanel, down += kStrip) {
      RealVec values[kCount];
      for (Index v = 0; v < kCount; ++v) values[v] = hn::LoadU(reals, across + v * kRealLanes);
      HWY_UNROLL(8)
      for (Index line = 0; line < kStrip; ++line) {
        const RealVec factor = hn::Set(reals, down[line]);
        HWY_UNROLL(3)
        for (Index v = 0; v < kCount; ++v)
          sums[line][v] = hn::MulAdd(factor, values[v], sums[line][v]);
      }
    }
    HWY_UNROLL(8)
    for (Index line = 0; line < kStrip; ++line) {
      Real tile[kCount * kRealLanes];
      HWY_UNROLL(3)
      for (Index v = 0; v < kCount; ++v) hn::StoreU(sums[line][v], reals, tile + v * kRealLanes);
      const Vec line_scale = broadcast(weight_scale_ * inverse_scales_[strip + line]);
      for (Index at = 0; at < kCount * kRealLanes; at += kLanes) {
        Vec sum = load(tile + at);
        if constexpr (kFloat) sum = sum * line_scale * load(inverse_scales_ + term + at);
        store(load(corner + line * stride + at) + sum, corner + line * stride + at);
      }
    }
  }

  void multiply(Index count, double* total) const {
    for (Index panel = job_.part * kPanel; panel < job_.terms(); panel += job_.parts * kPanel) {
      const Index end = std::min(panel + kPanel, job_.terms());
      for (Index strip = 0; strip < std::min(end, strip_end_); strip += kStrip) {
        const Index term = std::max(panel, strip / kRealLanes * kRealLanes);
        with_constant<kVectors>((end - term + kRealLanes - 1) / kRealLanes,
                                [&](auto vectors) HWY_ATTR {
                                  this->template add_tile<vectors()>(strip, term, count, total);
                                });
      }
    }
  }

  const Gram job_;
  const Index width_;
  const Index strip_end_;
  const Index rows_;
  const Index line_stride_;
  double* const lines_;
  double* const centres_;
  double* const scales_;
  double* const inverse_scales_;
  Real* const panels_;
  Real* const strips_;
  double weight_scale_ = 1;
};

}  // namespace

void add_dense_gram(const Gram& job, RowSet rows, double* scratch) {
  with_real_type(job.features, [&](const auto* values) HWY_ATTR {
    if (job.float_scales != nullptr) {
      DenseGram<float>(job, scratch).add(values, rows);
    } else {
      DenseGram<double>(job, scratch).add(values, rows);
    }
  });
}

}  // namespace ogive::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ogive::kernels {

HWY_EXPORT(add_dense_gram);

void add_dense_gram(const Gram& job, RowSet rows, double* scratch) {
  HWY_DYNAMIC_DISPATCH(add_dense_gram)(job, rows, scratch);
}

}  // namespace ogive::kernels
#endif
