#include "engine/models/inference/goodness.h"

#include <cmath>
#include <numbers>

#include "engine/models/inference/row_access.h"
#include "engine/objectives/regression/costs.h"

namespace ogive::inference {
namespace {

using regression::Loss;
using regression::Problem;

// A fractional row is one row of each class, weighed by its share and by the class's weight.
double entropy(const regression::Likelihood& likelihood, const Shard& shard, Index row) {
  double total = 0;
  double sum = 0;
  for_each_class(likelihood, shard, row, [&](Index k, double share) {
    if (!likelihood.class_weights.empty()) share *= likelihood.class_weights[k];
    total += share;
    sum -= share * std::log(share);
  });
  return total > 0 ? sum + total * std::log(total) : 0;
}

// For each target, the weighted sum of its distance from `about`, or of that squared.
Vector target_sums(const Problem& problem, const Vector& about, bool squared) {
  const auto kernel = [&](const Shard& shard, Span sums) {
    for (Index k = 0; k < problem.terms.outputs; ++k) {
      double sum = 0;
      for (Index position = 0; position < shard.rows.count; ++position) {
        const Index row = shard.rows[position];
        double distance = kernels::element(shard.targets, row, k) - about[k];
        if (!shard.offsets.absent()) distance -= kernels::element(shard.offsets, row, k);
        sum += row_weight(shard, row) * (squared ? distance * distance : distance);
      }
      sums[k] += sum;
    }
  };
  return problem.data.reduce(
      {problem.terms.outputs, 1.5 * static_cast<double>(problem.terms.outputs), kernel});
}

}  // namespace

RowTotals row_totals(const Problem& problem) {
  const bool fractional = problem.likelihood.fractional;
  const auto kernel = [&](const Shard& shard, Span sums) {
    const bool plain = shard.weights.absent() && !fractional;
    if (plain) sums[0] += static_cast<double>(shard.rows.count);
    for (Index position = 0; position < shard.rows.count && !plain; ++position) {
      const double weight = row_weight(shard, shard.rows[position]);
      sums[0] += weight;
      if (fractional) sums[1] += weight * entropy(problem.likelihood, shard, shard.rows[position]);
    }
    sums[2] += shard.offsets.absent() ? 0 : 1;
    sums[3] += shard.clusters.absent() ? 0 : 1;
  };
  const Vector sums = problem.data.reduce({4, fractional ? 20 : 0.5, kernel});
  RowTotals totals{sums[0], sums[1], sums[2] > 0, sums[3] > 0};
  if (problem.likelihood.loss != Loss::squared) return totals;
  totals.means = target_sums(problem, Vector(problem.terms.outputs), false);
  for (double& mean : totals.means) mean /= totals.observations;
  totals.squares = target_sums(problem, totals.means, true);
  return totals;
}

std::vector<Goodness> sums_of_squares(const Problem& problem, ConstSpan parameters,
                                      const RowTotals& totals) {
  const Index outputs = problem.terms.outputs;
  const auto kernel = [&](const Shard& shard, Span sums) {
    const auto add = [&](const kernels::Block& block) {
      for (Index k = 0; k < outputs; ++k) {
        const double* const slopes = block.factors + k * kernels::kBlockStride;
        double sum = 0;
        for (Index row = 0; row < block.rows.count; ++row) {
          const double weight = row_weight(shard, block.rows[row]);
          if (weight > 0) sum += slopes[row] * (slopes[row] / weight);
        }
        sums[k] += sum;
      }
    };
    for_each_slope(problem, problem.scoring(shard, parameters), shard, add);
  };
  const Vector residuals = problem.data.reduce({outputs, regression::Costs(problem).row(), kernel});
  std::vector<Goodness> result;
  for (Index k = 0; k < outputs; ++k) {
    const double level = problem.intercept ? 0 : totals.means[k];
    result.push_back({residuals[k], totals.squares[k] + totals.observations * level * level});
  }
  return result;
}

void complete_goodness(Goodness& goodness, const Problem& problem, const RowTotals& totals,
                       double parameters) {
  const double count = totals.observations;
  goodness.r_squared = 1 - goodness.deviance / goodness.null_deviance;
  goodness.log_likelihood = -goodness.deviance / 2 - totals.least_loss;
  if (problem.likelihood.loss == Loss::squared) {
    const double variance = goodness.deviance / (count - parameters);
    goodness.residual_sd = std::sqrt(variance);
    goodness.adjusted_r_squared =
        1 - variance * (count - (problem.intercept ? 1 : 0)) / goodness.null_deviance;
    goodness.log_likelihood =
        -count / 2 * (std::log(2 * std::numbers::pi * goodness.deviance / count) + 1);
  }
  goodness.aic = 2 * parameters - 2 * goodness.log_likelihood;
  goodness.bic = std::log(count) * parameters - 2 * goodness.log_likelihood;
}

}  // namespace ogive::inference
