// A regression's Hessian, or one block of it for each output, as triangular factors.
#pragma once

#include <vector>

#include "engine/objectives/regression/problem.h"
#include "engine/objectives/triangular_factor.h"

namespace ogive::regression {

/// In a factor, terms go output by output, the intercept first: it is never the redundant one.
struct FactorOrder {
  Index columns;

  [[nodiscard]] Index width() const { return columns + 1; }
  [[nodiscard]] Index position(Index output, Index column) const {
    return output * width() + (column == columns ? 0 : column + 1);
  }
  [[nodiscard]] Index output(Index position) const { return position / width(); }
  [[nodiscard]] Index column(Index position) const { return (position + columns) % width(); }
};

class FactoredCurvature final : public Curvature {
 public:
  /// With `blocks` there is a factor for each output, or one that all share. `value` is the
  /// objective's, which sets the level of rounding in a gradient. Holds on to `problem`.
  FactoredCurvature(const Problem& problem, std::vector<TriangularFactor> factors, bool blocks,
                    double value);

  [[nodiscard]] Vector solve(ConstSpan gradient) const override;
  [[nodiscard]] double energy(ConstSpan step) const override;
  [[nodiscard]] std::vector<Vector> null_directions() const override;

  /// Whether rounding has left the factors whatever curvature this gradient needs.
  [[nodiscard]] bool resolves(ConstSpan gradient) const;
  [[nodiscard]] double least_pivot() const;
  [[nodiscard]] const TriangularFactor& factor(Index block) const {
    return factors_[factors_.size() == 1 ? 0 : block];
  }

 private:
  [[nodiscard]] Vector in_factor_order(ConstSpan parameters) const;
  [[nodiscard]] Vector in_parameter_order(ConstSpan ordered) const;
  /// Adds up `use(factor, its part of ordered)`.
  double over_blocks(Span ordered,  // NOLINT(*-use-nodiscard)
                     const std::function<double(const TriangularFactor&, Span)>& use) const;

  const Problem& problem_;
  std::vector<TriangularFactor> factors_;
  Index blocks_;
  double noise_;
};

}  // namespace ogive::regression
