// What follows from an `Inference`: its table, its covariance, and intervals for new rows.
#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/inference.h>

#include <algorithm>
#include <cmath>

#include "engine/models/distributions.h"
#include "engine/models/inference/covariance_root.h"
#include "engine/models/prediction.h"
#include "kernels/vectors.h"

namespace ogive {
namespace {

using inference::CovarianceRoot;
using inference::Spreads;
using kernels::Block;
using kernels::kBlockStride;

void require_errors(const Inference& inference) {
  if (inference.has_errors()) return;
  throw OptionError("this model has no standard errors: " + inference.withheld);
}

CovarianceRoot root_of(const Inference& inference) {
  require_errors(inference);
  CovarianceRoot root{inference.estimates.outputs(), inference.estimates.columns(), inference.rank,
                      inference.covariance_root};
  if (std::ssize(root.values) == root.size() * root.rank) return root;
  throw OptionError(
      "this model has too many terms to keep their covariance; up to 2,000 are kept if it is "
      "fitted with --errors classical, robust or clustered");
}

// The variance of sum_k shares_k score_k.
double variance_of(const Spreads& spreads, Index rank, const Block& block, Index row,
                   ConstSpan shares) {
  double variance = 0;
  for (Index part = 0; part < rank; ++part) {
    double spread = 0;
    for (Index k = 0; k < std::ssize(shares); ++k) {
      spread += shares[k] * spreads.of(block, k, part)[row];
    }
    variance += spread * spread;
  }
  return variance;
}

// A class's log-odds against all others, and in `shares` its slope in each score.
double log_odds(const double* scores, Index chosen, Span shares) {
  double top = -kInfinity;
  for (Index k = 0; k < std::ssize(shares); ++k) {
    if (k != chosen) top = std::max(top, scores[k * kBlockStride]);
  }
  double total = 0;
  for (Index k = 0; k < std::ssize(shares); ++k) {
    total += shares[k] = k == chosen ? 0 : std::exp(scores[k * kBlockStride] - top);
  }
  for (double& share : shares) share /= -total;
  shares[chosen] = 1;
  return scores[chosen * kBlockStride] - top - std::log(total);
}

double probability(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

// Limits are found for the score or the log-odds, where the estimate is nearest to normal.
struct Limits {
  const Inference& inference;
  const Spreads& spreads;
  IntervalOptions interval;
  double critical;
  OutputView lower;
  OutputView upper;

  void set(Index row, Index k, double low, double high) const {
    lower.values[row * lower.row_stride + k * lower.column_stride] = low;
    upper.values[row * upper.row_stride + k * upper.column_stride] = high;
  }

  void write(const Block& block, Index row, Span shares) const {
    const Index outputs = std::ssize(shares);
    const bool linear = inference.goodness[0].residual_sd.has_value();
    for (Index k = 0; k < outputs; ++k) {
      std::ranges::fill(shares, 0.0);
      shares[k] = 1;
      const double middle = linear || outputs == 1 ? block.scores[k * kBlockStride + row]
                                                   : log_odds(block.scores + row, k, shares);
      double variance = variance_of(spreads, inference.rank, block, row, shares);
      if (interval.kind == Interval::prediction) {
        variance += std::pow(inference.goodness[k].residual_sd.value_or(0), 2);
      }
      const double low = middle - critical * std::sqrt(variance);
      const double high = middle + critical * std::sqrt(variance);
      if (linear) {
        set(block.rows[row], k, low, high);
        continue;
      }
      set(block.rows[row], outputs == 1 ? 1 : k, probability(low), probability(high));
      if (outputs == 1) set(block.rows[row], 0, probability(-high), probability(-low));
    }
  }
};

}  // namespace

TermEstimate Inference::term(Index output, Index column, double level) const {
  require_errors(*this);
  if (output < 0 || output >= estimates.outputs() || column < kIntercept ||
      column >= estimates.columns()) {
    throw OptionError(fmt::format("there is no term in output {}, column {}", output, column));
  }
  const auto of = [&](const Coefficients& values) {
    return column == kIntercept ? values.intercepts[output]
                                : values.weights[output * values.columns() + column];
  };
  const double estimate = of(estimates);
  const double error = of(standard_errors);
  const double statistic = posterior ? NAN : estimate / error;
  const double margin = critical_value(level, degrees_of_freedom) * error;
  return {estimate,          error,
          statistic,         two_sided_tail(statistic, degrees_of_freedom),
          estimate - margin, estimate + margin};
}

std::vector<double> Inference::covariance() const {
  CovarianceRoot root = root_of(*this);
  root.uncentre(centre);
  const Index size = root.size();
  const auto determined = [&](Index at) {
    const Index k = root.order().output(at);
    const Index column = root.order().column(at);
    return !std::isnan(column == root.columns ? standard_errors.intercepts[k]
                                              : standard_errors.weights[k * root.columns + column]);
  };
  std::vector<double> result(size * size, NAN);
  for (Index a = 0; a < size; ++a) {
    for (Index b = a; b < size && determined(a); ++b) {
      const bool apart = goodness.size() > 1 && root.order().output(a) != root.order().output(b);
      if (apart || !determined(b)) continue;
      result[a * size + b] = result[b * size + a] = root.covariance(a, b);
    }
  }
  return result;
}

void write_intervals(const Inference& inference, const MatrixView& x, OutputView lower,
                     OutputView upper, const IntervalOptions& interval,
                     const PredictOptions& options) {
  CovarianceRoot root = root_of(inference);
  if (interval.kind == Interval::prediction && !inference.goodness[0].residual_sd) {
    throw OptionError("a classifier has confidence intervals, but no prediction intervals");
  }
  check_features(x, root.columns);
  check_offsets(options.offsets, root.outputs);
  // Sparse rows cannot be centred.
  const ConstSpan centre = x.is_sparse() ? ConstSpan() : inference.centre;
  if (x.is_sparse()) root.uncentre(inference.centre);
  const kernels::Terms terms{root.outputs, root.columns, x.is_sparse()};
  Vector parameters(terms.size());
  for (Index k = 0; k < terms.outputs; ++k) {
    const double* const weights = inference.estimates.weights.data() + k * terms.columns;
    for (Index at = 0; at < terms.columns; ++at) parameters[terms.at(k, at)] = weights[at];
    parameters[terms.at(k, terms.columns)] =
        inference.estimates.intercepts[k] +
        kernels::dot(weights, centre.data(), std::ssize(centre));
  }
  const Spreads spreads(terms, parameters, root);
  const double critical = critical_value(interval.level, inference.degrees_of_freedom);
  const Limits limits{inference, spreads, interval, critical, lower, upper};
  const Executor executor(options.runtime);
  const Dataset data({.features = x, .offsets = options.offsets}, executor.alone());
  data.for_each(40 + 2 * spreads.nanoseconds_per_row(data.shape()), [&](const Shard& shard) {
    Vector shares(terms.outputs);
    const kernels::Sweep job = spreads.job(shard, centre.empty() ? nullptr : centre.data());
    regression::run_sweep(job, shard, [&](const Block& block) {
      finish_scores(shard, block, terms.outputs);
      for (Index row = 0; row < block.rows.count; ++row) limits.write(block, row, shares);
    });
  });
}

}  // namespace ogive
