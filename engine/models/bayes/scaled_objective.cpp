#include "engine/models/bayes/scaled_objective.h"

#include <cmath>

#include "kernels/vectors.h"

namespace ogive::bayes {
namespace {

// The identity, or the Hessian if there is one.
class Bounded final : public Curvature {
 public:
  Bounded(std::shared_ptr<const Curvature> hessian, double least)
      : hessian_(std::move(hessian)), least_(least) {
    if (hessian_) trust = hessian_->trust;
  }

  [[nodiscard]] Vector solve(ConstSpan gradient) const override {
    return hessian_ ? hessian_->solve(gradient) : Vector(gradient.begin(), gradient.end());
  }
  [[nodiscard]] double gap_bound(ConstSpan gradient) const override {
    return kernels::dot(gradient.data(), gradient.data(), std::ssize(gradient)) / (2 * least_);
  }

 private:
  std::shared_ptr<const Curvature> hessian_;
  double least_;
};

class Scaled final : public Objective {
 public:
  Scaled(std::unique_ptr<Objective> inner, double least, bool with_hessian)
      : inner_(std::move(inner)), least_(least), with_hessian_(with_hessian) {}

  [[nodiscard]] const Traits& traits() const override { return inner_->traits(); }
  [[nodiscard]] const Executor& executor() const override { return inner_->executor(); }
  [[nodiscard]] double passes() const override { return inner_->passes(); }
  [[nodiscard]] std::unique_ptr<Batches> batches() const override { return inner_->batches(); }
  [[nodiscard]] Vector hessian_diagonal(const Point& point) const override {
    return Vector(point.x.size(), 1);
  }

  [[nodiscard]] double cost(Detail detail) const override {
    if (detail <= Detail::diagonal) return inner_->cost(Detail::none);
    return with_hessian_ ? inner_->cost(detail) : kInfinity;
  }

  [[nodiscard]] Point evaluate(Vector x, Request request) const override {
    const Detail detail = request.detail;
    Point point =
        inner_->evaluate(std::move(x), detail <= Detail::diagonal ? Detail::none : detail);
    if (detail != Detail::none && std::isfinite(point.value)) {
      point.curvature = std::make_shared<Bounded>(std::move(point.curvature), least_);
    }
    return point;
  }

 private:
  std::unique_ptr<Objective> inner_;
  double least_;
  bool with_hessian_;
};

}  // namespace

std::unique_ptr<Objective> scaled_objective(std::unique_ptr<Objective> inner,
                                            double least_curvature, bool with_hessian) {
  return std::make_unique<Scaled>(std::move(inner), least_curvature, with_hessian);
}

}  // namespace ogive::bayes
