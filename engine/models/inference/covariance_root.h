// A covariance as F F'. Working with the root keeps the digits that nearly dependent columns would
// cost the covariance itself.
#pragma once

#include "engine/objectives/regression/factored_curvature.h"

namespace ogive::inference {

using regression::FactorOrder;
using regression::Problem;

/// F has a row for each position in `FactorOrder`.
struct CovarianceRoot {
  Index outputs = 0;
  Index columns = 0;
  Index rank = 0;
  Vector values = {};

  [[nodiscard]] FactorOrder order() const { return {columns}; }
  [[nodiscard]] Index size() const { return outputs * (columns + 1); }
  [[nodiscard]] double* row(Index position) { return values.data() + position * rank; }
  [[nodiscard]] const double* row(Index position) const { return values.data() + position * rank; }
  [[nodiscard]] double covariance(Index a, Index b) const;

  void scale(double factor);
  /// From scores at `centre` to scores at zero, which are the intercepts.
  void uncentre(ConstSpan centre);
};

/// The factor that an evaluation with `Detail::exact` has made. Least squares has one output's.
const TriangularFactor& factor_of(const Curvature& hessian);

/// The root of the Hessian's inverse. A dependent term has zeros.
CovarianceRoot inverse_root(const Problem& problem, const TriangularFactor& factor);

/// The root of a term's entry on the diagonal of the matrix that was factored.
double length_of(const TriangularFactor& factor, Index term);

/// A direction that the matrix maps to zero: 1 for a dependent term, and some earlier terms.
struct Dependence {
  Index term = 0;
  Vector direction = {};
  /// The earlier terms whose part is more than rounding.
  std::vector<Index> partners = {};
};

/// One for each dependent term but an absent intercept.
std::vector<Dependence> dependences(const Problem& problem, const TriangularFactor& factor);

/// Scores rows, and finds F' z for each: the products of these give the covariance of its scores.
class Spreads {
 public:
  /// `parameters` are laid out as `terms`, and F belongs to some of its outputs.
  Spreads(kernels::Terms terms, ConstSpan parameters, const CovarianceRoot& root);

  [[nodiscard]] kernels::Sweep job(const Shard& shard, const double* centre) const;
  /// For each of the block's rows, entry `part` of F' z for one of F's outputs.
  [[nodiscard]] const double* of(const kernels::Block& block, Index output, Index part) const {
    return block.scores + (scores_ + output * rank_ + part) * kernels::kBlockStride;
  }
  [[nodiscard]] double nanoseconds_per_row(const DataShape& shape) const {
    return static_cast<double>(all_.outputs) * (1 + 0.1 * shape.entries_per_row());
  }

 private:
  Index scores_;
  Index rank_;
  kernels::Terms all_;
  Vector weights_;
};

}  // namespace ogive::inference
