#include "engine/objectives/regression/hessian.h"

#include <algorithm>
#include <cmath>

#include "engine/objectives/regression/factored_curvature.h"
#include "engine/objectives/regression/gram_sink.h"
#include "engine/runtime/vector_algebra.h"
#include "kernels/gram.h"

namespace ogive::regression {
namespace {

// Added to the diagonal, relative to it, to cover the rounding of float32 products.
constexpr double kFloatDamping = 1e-6;
// The relative error of a Gram matrix in float64.
constexpr double kRounding = 2e-15;
// Cholesky's method leaves a pivot this small with only a few digits. Where QR costs little, it
// takes over much sooner.
constexpr double kUnreliablePivot = 1e-11;
constexpr double kInexactPivot = 1e-6;
// Below this pivot, curvature may come and go without showing on the diagonal.
constexpr double kTellingPivot = 1e-5;
constexpr double kCheapNanoseconds = 1e6;
constexpr double kDearNanoseconds = 10e9;
// The most that a sample, or leaving out what lies between classes, is taken to understate a gap.
constexpr double kSampleSlack = 3;
constexpr double kBlockSlack = 30;

// The diagonal, from a uniform sample, sets each row's chance and each column's scale.
GramRequest request_for(const Problem& problem, ConstSpan x, const HessianPlan& plan,
                        bool guarded) {
  GramRequest request{.plan = plan, .guarded = guarded};
  if (plan.rows == 0 && !plan.floats) return request;
  const auto rows = static_cast<double>(problem.data.shape().rows);
  const double every = std::floor(std::max(rows / std::max(plan.rows / 2, 2000.0), 1.0));
  Problem sample = problem;
  sample.data = problem.data.sample(static_cast<Index>(every));
  Moments moments;
  moments_pass(sample, {x.begin(), x.end()}, moments, guarded);
  const kernels::Terms terms = problem.terms;
  const auto outputs = static_cast<double>(terms.outputs);
  Vector shares(terms.outputs);
  for (Index column = 0; column <= terms.columns; ++column) {
    double diagonal = 0;
    for (Index k = 0; k < terms.outputs; ++k)
      diagonal += every * moments.squares[terms.at(k, column)];
    diagonal = diagonal / outputs + problem.l2[column];
    // Any row that has a column which the sample lacks is taken.
    const double inverse = diagonal > 0 ? 1 / diagonal : 1e100;
    request.inverse_diagonal.push_back(inverse);
    request.float_scales.push_back(diagonal > 0 ? std::sqrt(inverse * rows) : 1);
    for (Index k = 0; k < terms.outputs; ++k) {
      shares[k] += every * moments.squares[terms.at(k, column)] * inverse;
    }
  }
  for (const double share : shares) request.rates.push_back(plan.rows / std::max(share, 1e-3));
  return request;
}

// Reads the Gram matrices of a pass, whose last term is the intercept.
struct Grams {
  ConstSpan totals;
  Index stride;
  Index outputs;
  bool blocks;

  [[nodiscard]] const double* matrix(Index k, Index l) const {
    const Index position = blocks ? k : pair_position(std::min(k, l), std::max(k, l), outputs);
    return &totals[position * stride * stride];
  }
  [[nodiscard]] double at(Index k, Index l, Index a, Index b) const {
    return matrix(k, l)[std::min(a, b) * stride + std::max(a, b)];
  }
};

TriangularFactor factor_of(const Problem& problem, const Grams& grams, Index first_output,
                           Index outputs, double damping) {
  const FactorOrder order{problem.terms.columns};
  const Index size = outputs * order.width();
  const Index stride = kernels::gram_stride(size);
  Vector upper(stride * stride);
  const auto fill_line = [&](Index position) {
    const Index k = order.output(position);
    const Index a = order.column(position);
    if (a == order.columns && !problem.intercept) return;
    // The direction common to all classes is never stepped along, so it can have any curvature.
    double common = 0;
    for (Index l = 0; l < outputs && outputs > 1 && problem.sums_to_zero; ++l) {
      common += grams.at(l, l, a, a) / static_cast<double>(outputs * outputs);
    }
    double* const line = &upper[position * stride];
    for (Index l = k; l < outputs; ++l) {
      const Index first = l > k || a == order.columns ? 0 : a;
      for (Index b = first; b < order.columns + (problem.intercept ? 1 : 0); ++b) {
        line[order.position(l, b)] = grams.at(first_output + k, first_output + l, a, b);
      }
      line[order.position(l, a)] += common;
    }
    line[position] += problem.l2[a] + damping * line[position];
  };
  VectorAlgebra(problem.data.executor())
      .over_ranges(size, size, 0, [&](Index begin, Index end, Span /*sums*/) {
        for (Index position = begin; position < end; ++position) fill_line(position);
      });
  return TriangularFactor::cholesky(std::move(upper), size, problem.data.executor());
}

// Leverage is gathered against the mean of the classes' diagonals. A rare class has this much less.
double unevenness(const Problem& problem, const Grams& grams, Index outputs) {
  double most = 1;
  for (Index a = 0; a < problem.terms.columns + (problem.intercept ? 1 : 0); ++a) {
    double mean = 0;
    double least = kInfinity;
    for (Index k = 0; k < outputs; ++k) {
      const double diagonal = grams.at(k, k, a, a) + problem.l2[a];
      mean += diagonal / static_cast<double>(outputs);
      least = std::min(least, diagonal);
    }
    if (mean > most * least) most = mean / least;
  }
  return most;
}

std::shared_ptr<FactoredCurvature> factored(const Problem& problem, const HessianPlan& plan,
                                            ConstSpan totals, double value) {
  const Index outputs = problem.terms.outputs;
  const Grams grams{totals, kernels::gram_stride(problem.terms.columns + 1), outputs, plan.blocks};
  const Index count = plan.blocks ? Costs(problem).matrices(plan) : 1;
  std::vector<TriangularFactor> factors(count);
  const double cube = std::pow(static_cast<double>(grams.stride), 3);
  const auto factor_block = [&](Index block) {
    factors[block] = factor_of(problem, grams, block, plan.blocks ? 1 : outputs,
                               plan.floats ? kFloatDamping : 0);
  };
  problem.data.executor().for_each(count, static_cast<double>(count) * cube / 50, factor_block);
  auto curvature =
      std::make_shared<FactoredCurvature>(problem, std::move(factors), plan.blocks, value);
  const bool telling = curvature->least_pivot() > kTellingPivot &&
                       !(curvature->trust.nullity > 0 && problem.l2[0] > 0);
  curvature->diagonal.resize(telling ? problem.terms.size() : 0);
  for (Index k = 0; k < (plan.blocks ? count : outputs) && telling; ++k) {
    for (Index a = 0; a <= problem.terms.columns; ++a)
      curvature->diagonal[problem.terms.at(k, a)] = grams.at(k, k, a, a) + problem.l2[a];
  }
  Curvature::Trust& trust = curvature->trust;
  const auto size =
      static_cast<double>(plan.blocks ? problem.terms.columns + 1 : problem.terms.size());
  trust.slack = count > 1 ? kBlockSlack : plan.rows > 0 || plan.floats ? kSampleSlack : 1;
  if (count == 1)
    trust.contraction = plan.floats ? 0.01 : std::pow(kRounding / curvature->least_pivot(), 2);
  if (plan.rows > 0) {
    trust.contraction = std::max(trust.contraction, 10 * size / plan.rows);
    trust.leverage = totals.back() * unevenness(problem, grams, plan.blocks ? count : outputs);
  }
  // A pivot near the damping may stand for one that is far smaller.
  if (plan.floats && curvature->least_pivot() < 10 * kFloatDamping)
    trust = {.nullity = trust.nullity};
  return curvature;
}

std::vector<Index> columns_of(const kernels::Terms& terms, std::span<const Index> parameters) {
  std::vector<Index> columns;
  for (const Index at : parameters) {
    if (terms.column_of(at) < terms.columns) columns.push_back(terms.column_of(at));
  }
  std::sort(columns.begin(), columns.end());
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

}  // namespace

Point evaluate_with_hessian(const Problem& problem, Vector x, const HessianPlan& plan,
                            bool guarded) {
  const GramRequest request = request_for(problem, x, plan, guarded);
  Vector totals;
  Point point = gradient_pass(problem, std::move(x), gram_passenger(problem, request), totals);
  if (!std::isfinite(point.value)) return point;
  const Index stride = kernels::gram_stride(problem.terms.columns + 1);
  double trace = 0;
  for (Index line = 0; line < std::ssize(totals) / stride; ++line) {
    trace += totals[line * stride + line % stride];
  }
  if (!std::isfinite(trace)) {
    if (plan.floats)
      return evaluate_with_hessian(problem, point.x, {plan.blocks, plan.rows}, guarded);
    point.value = kInfinity;
    return point;
  }
  const auto curvature = factored(problem, plan, totals, point.value);
  point.curvature = curvature;
  if (guarded) {
    curvature->trust.slack = std::max(curvature->trust.slack, 2 * kSampleSlack);
    curvature->trust.contraction = std::max(curvature->trust.contraction, 0.05);
  }
  const bool approximate = curvature->trust.slack > 1;
  const bool resolved = curvature->resolves(point.gradient);
  if (!resolved) curvature->trust.slack = kInfinity;
  if (approximate) return point;
  const double qr_cost = Costs(problem).qr();
  const double pivot = curvature->least_pivot();
  const bool exact = pivot > kInexactPivot && curvature->trust.nullity == 0;
  const double worth = !resolved ? kDearNanoseconds + 30 * Costs(problem).hessian(plan)
                       : pivot < kUnreliablePivot ? kDearNanoseconds / 10
                       : !exact                   ? kCheapNanoseconds
                                                  : 0;
  if (qr_cost < worth) return evaluate_with_qr(problem, std::move(point.x));
  return point;
}

Vector hessian_among(const Problem& problem, const Point& point,
                     std::span<const Index> parameters) {
  const kernels::Terms terms = problem.terms;
  const std::vector<Index> columns = columns_of(terms, parameters);
  GramRequest request{.plan = Costs(problem).exact_plan()};
  if (std::ssize(columns) < terms.columns) request.chosen = columns;
  Vector totals;
  gradient_pass(problem, point.x, gram_passenger(problem, request), totals);
  const Grams grams{totals, kernels::gram_stride(std::ssize(columns) + 1), terms.outputs,
                    request.plan.blocks};
  const Index count = std::ssize(parameters);
  std::vector<Index> outputs;
  std::vector<Index> places;
  for (const Index at : parameters) {
    outputs.push_back(terms.output_of(at));
    places.push_back(std::lower_bound(columns.begin(), columns.end(), terms.column_of(at)) -
                     columns.begin());
  }
  Vector hessian(count * count);
  for (Index a = 0; a < count; ++a) {
    for (Index b = 0; b < count; ++b) {
      const bool absent =
          !problem.intercept && std::max(places[a], places[b]) == std::ssize(columns);
      if (absent || (grams.blocks && outputs[a] != outputs[b])) continue;
      hessian[a * count + b] = grams.blocks
                                   ? grams.at(0, 0, places[a], places[b])
                                   : grams.at(outputs[a], outputs[b], places[a], places[b]);
    }
    hessian[a * count + a] += problem.l2[terms.column_of(parameters[a])];
  }
  return hessian;
}

double cost_among(const Problem& problem, std::span<const Index> parameters) {
  const Costs costs(problem);
  const auto columns = std::ssize(columns_of(problem.terms, parameters));
  const auto rows = static_cast<double>(problem.data.shape().rows);
  const auto stride = static_cast<double>(kernels::gram_stride(columns + 1));
  return costs.pass() + static_cast<double>(costs.matrices(costs.exact_plan())) *
                            (rows * costs.gram_row(columns, false) + 3 * stride * stride);
}

}  // namespace ogive::regression
