#include "engine/objectives/shard_sum.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/objectives/triangular_factor.h"
#include "engine/runtime/vector_algebra.h"

namespace ogive {
namespace {

// Each parameter's differences cost two passes, so beyond these sizes they are not taken.
constexpr Index kMostScaledParameters = 500;
constexpr Index kMostHessianParameters = 2000;

class Scaling final : public Curvature {
 public:
  explicit Scaling(Vector scales) : scales_(std::move(scales)) {}

  [[nodiscard]] Vector solve(ConstSpan gradient) const override {
    Vector step(gradient.size());
    std::transform(gradient.begin(), gradient.end(), scales_.begin(), step.begin(), std::divides{});
    return step;
  }

 private:
  Vector scales_;
};

// The Hessian, with enough added to its diagonal to make it positive (Levenberg and Marquardt).
class ShiftedHessian final : public Curvature {
 public:
  ShiftedHessian(const Point& point, ConstSpan hessian, const Executor& executor)
      : noise_(1e-10 * std::sqrt(std::abs(point.value))),
        factor_(shifted(point, hessian, 0, executor)) {
    bool flat_slope = false;
    for (std::size_t at = 0; at < point.x.size(); ++at) {
      flat_slope |= hessian[at * (point.x.size() + 1)] == 0 && point.gradient[at] != 0;
    }
    if (!flat_slope && !factor_.indefinite()) trust = {.slack = 1, .contraction = 1e-6};
    for (double shift = 1e-3; (flat_slope || factor_.indefinite()) && shift < 1e30; shift *= 4) {
      factor_ = shifted(point, hessian, shift, executor);
      flat_slope = false;
    }
  }

  [[nodiscard]] Vector solve(ConstSpan gradient) const override {
    Vector step(gradient.begin(), gradient.end());
    factor_.solve(step, noise_);
    return step;
  }

 private:
  static TriangularFactor shifted(const Point& point, ConstSpan hessian, double shift,
                                  const Executor& executor) {
    const Index size = std::ssize(point.x);
    const auto entry = [&](Index a, Index b) {
      const double value = hessian[a * size + b];
      return a != b ? value : value + shift * (value != 0 ? std::abs(value) : 1);
    };
    return TriangularFactor::cholesky(size, entry, executor);
  }

  double noise_;
  TriangularFactor factor_;
};

class SumBatch final : public MiniBatch {
 public:
  SumBatch(const ShardSum& sum, Index rows) : sum_(sum), rows_(rows) {
    touched.resize(sum.parameters);
    std::iota(touched.begin(), touched.end(), 0);
  }

  void select(const Shard& rows) override {
    shard_ = rows;
    shares.assign(sum_.parameters,
                  static_cast<double>(rows.rows.count) / static_cast<double>(rows_));
  }

  void add_gradient(ConstSpan x, Span gradient) override {
    sum_.shard(shard_, x, gradient);
    if (!sum_.extra) return;
    extra_.assign(x.size(), 0);
    sum_.extra(x, extra_);
    for (const Index at : touched) gradient[at] += shares[at] * extra_[at];
  }

 private:
  const ShardSum& sum_;
  Index rows_;
  Shard shard_;
  Vector extra_;
};

class SumBatches final : public Batches {
 public:
  SumBatches(const Dataset& data, const ShardSum& sum)
      : data_(data), sum_(sum), touches_(sum.parameters, static_cast<double>(data.shape().rows)) {}

  [[nodiscard]] const Dataset& data() const override { return data_; }
  [[nodiscard]] const Vector& touches() const override { return touches_; }
  [[nodiscard]] std::unique_ptr<MiniBatch> make_batch() const override {
    return std::make_unique<SumBatch>(sum_, data_.shape().rows);
  }

 private:
  const Dataset& data_;
  const ShardSum& sum_;
  Vector touches_;
};

class SumObjective final : public Objective {
 public:
  SumObjective(Dataset data, ShardSum sum)
      : data_(std::move(data)),
        sum_(std::move(sum)),
        traits_{
            .size = sum_.parameters, .rows = data_.shape().rows, .likelihood = sum_.likelihood} {
    if (sum_.nanoseconds_per_row <= 0) {
      sum_.nanoseconds_per_row = 10 + static_cast<double>(std::min<Index>(sum_.parameters, 1000));
    }
  }

  [[nodiscard]] const Traits& traits() const override { return traits_; }
  [[nodiscard]] const Executor& executor() const override { return data_.executor(); }
  [[nodiscard]] double passes() const override { return data_.passes(); }

  [[nodiscard]] double cost(Detail detail) const override {
    const auto size = static_cast<double>(traits_.size);
    const double pass =
        100 + 5 * size + sum_.nanoseconds_per_row * static_cast<double>(traits_.rows);
    if (detail == Detail::none) return pass;
    if (detail == Detail::diagonal) {
      return traits_.size > kMostScaledParameters ? pass : (2 * size + 1) * pass;
    }
    if (detail != Detail::exact || traits_.size > kMostHessianParameters) return kInfinity;
    return (2 * size + 1) * pass + size * size * size / 90;
  }

  [[nodiscard]] Point evaluate(Vector x, Request request) const override {
    const Detail detail = request.detail;
    Vector sums = data_.reduce({.size = traits_.size + 1,
                                .nanoseconds_per_row = sum_.nanoseconds_per_row,
                                .kernel = [&](const Shard& shard, Span partial) {
                                  if (!sum_.shard) return;
                                  partial.back() += sum_.shard(shard, x, partial.first(x.size()));
                                }});
    Point point{std::move(x), sums.back(), std::move(sums)};
    point.gradient.pop_back();
    if (sum_.extra) point.value += sum_.extra(point.x, point.gradient);
    for (const double slope : point.gradient) point.value += 0 * slope;
    if (!std::isfinite(point.value) || detail == Detail::none) return point;
    if (detail == Detail::diagonal) {
      point.curvature = std::make_shared<Scaling>(hessian_diagonal(point));
    } else {
      std::vector<Index> all(traits_.size);
      std::iota(all.begin(), all.end(), 0);
      point.curvature =
          std::make_shared<ShiftedHessian>(point, hessian_among(point, all), executor());
    }
    return point;
  }

  [[nodiscard]] Vector hessian_diagonal(const Point& point) const override {
    Vector diagonal(traits_.size, 1);
    if (traits_.size > kMostScaledParameters) return diagonal;
    for (Index at = 0; at < traits_.size; ++at) {
      diagonal[at] = std::abs(hessian_among(point, {&at, 1})[0]);
    }
    // Where the function is flat or bends the wrong way, a first step is about the parameter's
    // size.
    const double largest = largest_magnitude(diagonal);
    for (Index at = 0; at < traits_.size; ++at) {
      const double least = 0.1 * std::abs(point.gradient[at]) / (1 + std::abs(point.x[at]));
      diagonal[at] = std::max(diagonal[at], least);
      if (diagonal[at] == 0) diagonal[at] = largest > 0 ? largest : 1;
    }
    return diagonal;
  }

  [[nodiscard]] std::unique_ptr<Batches> batches() const override {
    return sum_.shard && traits_.rows > 0 ? std::make_unique<SumBatches>(data_, sum_) : nullptr;
  }

 private:
  Dataset data_;
  ShardSum sum_;
  Traits traits_;
};

}  // namespace

std::unique_ptr<Objective> shard_sum_objective(Dataset data, ShardSum sum) {
  return std::make_unique<SumObjective>(std::move(data), std::move(sum));
}

}  // namespace ogive
