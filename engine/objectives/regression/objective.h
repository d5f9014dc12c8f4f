// A regression, as the solvers see it.
#pragma once

#include "engine/objectives/regression/problem.h"

namespace ogive::regression {

class RegressionObjective final : public Objective {
 public:
  /// Of `traits`, only `rounding_floor` and `separated_below` are read. The curvatures of its
  /// points must not outlive it.
  explicit RegressionObjective(Problem problem, Traits traits = {});

  [[nodiscard]] const Problem& problem() const { return problem_; }

  [[nodiscard]] const Traits& traits() const override { return traits_; }
  [[nodiscard]] const Executor& executor() const override { return problem_.data.executor(); }
  [[nodiscard]] double passes() const override { return problem_.data.passes(); }
  [[nodiscard]] Point evaluate(Vector x, Request request) const override;
  [[nodiscard]] double cost(Detail detail) const override;
  [[nodiscard]] Vector hessian_diagonal(const Point& point) const override;
  [[nodiscard]] Vector hessian_times(const Point& point, ConstSpan direction) const override;
  [[nodiscard]] Vector hessian_among(const Point& point,
                                     std::span<const Index> parameters) const override;
  [[nodiscard]] double prior_curvature(Index parameter) const override {
    return problem_.l2[problem_.terms.column_of(parameter)];
  }
  [[nodiscard]] double cost_among(std::span<const Index> parameters) const override;
  [[nodiscard]] double reach(const Point& point, ConstSpan step) const override;
  [[nodiscard]] std::unique_ptr<Objective> sample(Index every) const override;
  [[nodiscard]] std::unique_ptr<Batches> batches() const override;
  [[nodiscard]] std::unique_ptr<Coordinates> coordinates(
      const Point& point, std::span<const Index> parameters) const override;
  [[nodiscard]] const NonSmooth* non_smooth() const override {
    return problem_.non_smooth ? &*problem_.non_smooth : nullptr;
  }
  void normalise(Span x) const override;

 private:
  Problem problem_;
  Traits traits_;
};

}  // namespace ogive::regression
