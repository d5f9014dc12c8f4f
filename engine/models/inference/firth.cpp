#include "engine/models/inference/firth.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>

#include "engine/models/inference/covariance_root.h"
#include "engine/objectives/regression/objective.h"
#include "engine/objectives/regression/row_loss.h"
#include "engine/objectives/root_builder.h"

namespace ogive::inference {
namespace {

using kernels::Block;
using kernels::kBlockRows;
using kernels::kBlockStride;

Problem without_prior(Problem problem) {
  std::ranges::fill(problem.l2, 0.0);
  return problem;
}

// With two classes this is the familiar leverage times (p - 1/2).
void add_binary_slopes(const Spreads& spreads, Index rank, const regression::RowLoss& loss,
                       const Block& block) {
  double variances[kBlockRows] = {};
  for (Index part = 0; part < rank; ++part) {
    const double* const spread = spreads.of(block, 0, part);
    for (Index row = 0; row < block.rows.count; ++row) variances[row] += spread[row] * spread[row];
  }
  for (Index row = 0; row < block.rows.count; ++row) {
    const double excess = 0.5 - 1 / (1 + std::exp(block.scores[row]));
    block.factors[row] += loss.curvatures()[row] * variances[row] * excess;
  }
}

// The bracket is d_m - sum_k p_k d_k, where d_k is the variance of score k less the mean score
// under p. That sum includes the reference class, whose own score is zero.
void add_softmax_slopes(const Spreads& spreads, const CovarianceRoot& root,
                        const regression::RowLoss& loss, const Block& block) {
  const Index count = block.rows.count;
  Vector variances((root.outputs + 1) * kBlockRows);
  for (Index part = 0; part < root.rank; ++part) {
    double means[kBlockRows] = {};
    for (Index k = 0; k < root.outputs; ++k) {
      const double* const spread = spreads.of(block, k, part);
      for (Index row = 0; row < count; ++row) means[row] += loss.probability(k, row) * spread[row];
    }
    for (Index k = 0; k <= root.outputs; ++k) {
      const double* const spread = k < root.outputs ? spreads.of(block, k, part) : nullptr;
      for (Index row = 0; row < count; ++row) {
        const double distance = (spread != nullptr ? spread[row] : 0) - means[row];
        variances[k * kBlockRows + row] += distance * distance;
      }
    }
  }
  for (Index row = 0; row < count; ++row) {
    const double reference = variances[root.outputs * kBlockRows + row];
    double mean = reference;
    for (Index k = 0; k < root.outputs; ++k) {
      mean += loss.probability(k, row) * (variances[k * kBlockRows + row] - reference);
    }
    for (Index k = 0; k < root.outputs; ++k) {
      block.factors[k * kBlockStride + row] -= loss.weight(row) * loss.probability(k, row) *
                                               (variances[k * kBlockRows + row] - mean) / 2;
    }
  }
}

class FirthObjective final : public Objective {
 public:
  explicit FirthObjective(const Problem& problem)
      : strengths_(problem.l2),
        plain_(without_prior(problem)),
        traits_{.size = problem.terms.size(), .likelihood = true} {
    if (plain_.cost(Detail::exact) == kInfinity) {
      throw OptionError(fmt::format(
          "Firth's prior needs the Hessian, which is too large to hold for {} weights; use a "
          "Gaussian prior",
          traits_.size));
    }
    const Point origin = plain_.evaluate(Vector(traits_.size), Detail::exact);
    if (origin.curvature) dependent_ = factor_of(*origin.curvature).dependent();
  }

  [[nodiscard]] const Traits& traits() const override { return traits_; }
  [[nodiscard]] const Executor& executor() const override { return plain_.executor(); }
  [[nodiscard]] double passes() const override { return plain_.passes(); }
  [[nodiscard]] double cost(Detail detail) const override {
    return detail == Detail::qr ? kInfinity : 3 * plain_.cost(Detail::exact);
  }
  [[nodiscard]] Vector hessian_diagonal(const Point& point) const override {
    return plain_.hessian_diagonal(point);
  }

  [[nodiscard]] Point evaluate(Vector x, Request request) const override {
    const kernels::Terms terms = plain_.problem().terms;
    Point point = plain_.evaluate(std::move(x), Detail::exact);
    const std::shared_ptr<const Curvature> information = std::exchange(point.curvature, nullptr);
    // A term that has lost its information has a determinant of zero.
    if (!information || factor_of(*information).dependent() != dependent_) {
      point.value += kInfinity;
      return point;
    }
    const TriangularFactor& factor = factor_of(*information);
    point.gradient = gradient(point.x, inverse_root(plain_.problem(), factor));
    const double loss = point.value;
    for (Index at = 0; at < terms.size(); ++at) {
      if (factor.root(at, at) != 0) point.value -= std::log(std::abs(factor.root(at, at)));
      const double pull = strengths_[terms.column_of(at)] * point.x[at];
      point.value += pull * point.x[at] / 2;
      point.gradient[at] += pull;
    }
    if (request.detail != Detail::none) point.curvature = curvature(factor, loss);
    return point;
  }

 private:
  [[nodiscard]] Vector gradient(ConstSpan x, const CovarianceRoot& root) const {
    const Problem& problem = plain_.problem();
    const Spreads spreads(problem.terms, x, root);
    const auto kernel = [&](const Shard& shard, Span partial) {
      kernels::Sweep job = spreads.job(shard, problem.centres());
      job.sums = root.outputs;
      job.totals = partial.data();
      regression::RowLoss loss(problem);
      regression::run_sweep(job, shard, [&](const Block& block) {
        loss.evaluate(shard, block, true);
        if (problem.likelihood.loss == regression::Loss::softmax) {
          add_softmax_slopes(spreads, root, loss, block);
        } else {
          add_binary_slopes(spreads, root.rank, loss, block);
        }
      });
    };
    Vector sums = problem.data.reduce(
        {traits_.size, 20 + spreads.nanoseconds_per_row(problem.data.shape()), kernel});
    if (!problem.intercept) std::fill(sums.end() - root.outputs, sums.end(), 0.0);
    return sums;
  }

  // The information stands in for the Hessian: near enough to steer, but no step is left untried.
  [[nodiscard]] std::shared_ptr<const Curvature> curvature(TriangularFactor factor,
                                                           double loss) const {
    const Index size = traits_.size;
    const FactorOrder order{plain_.problem().terms.columns};
    if (std::ranges::max(strengths_) > 0) {
      Vector root(size * size);
      for (Index a = 0; a < size; ++a) {
        for (Index b = a; b < size; ++b) root[a * size + b] = factor.root(a, b);
      }
      RootBuilder builder(root, size);
      for (Index at = 0; at < size; ++at) {
        builder.new_row()[at * RootBuilder::kStride] = std::sqrt(strengths_[order.column(at)]);
      }
      builder.flush();
      factor = TriangularFactor::from_root(root, size);
    }
    auto result = std::make_shared<regression::FactoredCurvature>(
        plain_.problem(), std::vector{std::move(factor)}, false, loss + static_cast<double>(size));
    result->trust = {.slack = 1};
    return result;
  }

  Vector strengths_;
  regression::RegressionObjective plain_;
  Traits traits_;
  std::vector<Index> dependent_;
};

}  // namespace

std::unique_ptr<Objective> firth_objective(const Problem& problem) {
  return std::make_unique<FirthObjective>(problem);
}

}  // namespace ogive::inference
