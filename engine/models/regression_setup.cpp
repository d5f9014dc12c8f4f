#include "engine/models/regression_setup.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/models/columns.h"
#include "engine/models/fit_options.h"
#include "engine/runtime/memory_room.h"
#include "engine/runtime/peers.h"
#include "engine/runtime/random.h"

namespace ogive {
namespace {

using regression::Loss;

// A residual is known to some tens of roundings of its target; this is the square of that.
constexpr double kResidualRounding = 1e-28;
// A random start has weights up to this size.
constexpr double kRandomStart = 0.01;

// The leanest solver keeps about this many numbers for each weight; L-BFGS, about 20.
constexpr double kLeastNumbersPerWeight = 12;

void require_room_for(const kernels::Terms& terms) {
  require_memory(kLeastNumbersPerWeight * sizeof(double) * static_cast<double>(terms.size()),
                 fmt::format("a fit of {} x {} weights", terms.outputs, terms.columns),
                 "use fewer columns or classes, or --hash-bits");
}

double entry_or(const std::vector<double>& values, Index at, double otherwise) {
  return values.empty() ? otherwise : values[at];
}

}  // namespace

RegressionSetup::RegressionSetup(Kind kind, Dataset data, const FitOptions& options,
                                 const SolverOptions& solver, const Prior& default_prior)
    : options_(options),
      solver_(solver),
      prior_(options.prior.value_or(default_prior)),
      problem_{.data = std::move(data), .likelihood = {}, .intercept = options.intercept},
      has_offsets_(Peers(problem_.data.ranks()).any(!options.offsets.absent())) {
  solver.validate();
  if (options.start && solver.random_start)
    throw OptionError("give a start or random-start, not both");
  problem_.terms = {0, problem_.data.shape().columns, problem_.data.shape().sparse};
  kind == Kind::logistic ? take_classes() : take_targets();
  require_room_for(problem_.terms);
  problem_.l2.resize(problem_.terms.columns + 1);
  take_columns();
}

void RegressionSetup::take_classes() {
  ClassTotals totals =
      options_.fractional_labels ? sum_class_shares(problem_.data) : count_classes(problem_.data);
  const Index classes = std::ssize(totals.classes);
  if (classes < 2) {
    throw InputError(fmt::format(
        "the labels have only one class, {}; a classifier needs at least two", totals.classes[0]));
  }
  validate(options_, problem_.terms.columns, classes, classes == 2 ? 1 : classes);
  regression::Likelihood& likelihood = problem_.likelihood;
  likelihood = {classes == 2 ? Loss::logistic : Loss::softmax, totals.classes,
                options_.fractional_labels, options_.reference_class, options_.class_weights};
  if (classes == 2) likelihood.reference = 0;
  if (!likelihood.reference && penalty_of(prior_).absent()) likelihood.reference = classes - 1;
  problem_.terms.outputs = classes - (likelihood.reference ? 1 : 0);

  const double total = std::accumulate(totals.weights.begin(), totals.weights.end(), 0.0);
  least_weight_ = kInfinity;
  for (Index k = 0; k < classes; ++k) {
    if (totals.weights[k] == 0) {
      throw InputError(fmt::format("class {} has the probability zero in every row", k));
    }
    if (options_.balance_classes) {
      likelihood.class_weights.push_back(total /
                                         (static_cast<double>(classes) * totals.weights[k]));
    }
    const double class_weight = entry_or(likelihood.class_weights, k, 1);
    totals.weights[k] *= class_weight;
    least_weight_ = std::min(least_weight_, class_weight * totals.least_weight);
  }
  const double weighted_total = std::accumulate(totals.weights.begin(), totals.weights.end(), 0.0);
  null_loss_ = 0;
  for (const double weight : totals.weights)
    null_loss_ += weight * std::log(weighted_total / weight);
  for (Index k = 0; k < problem_.terms.outputs; ++k) {
    null_intercepts_.push_back(std::log(totals.weights[likelihood.class_of(k)] /
                                        totals.weights[likelihood.reference.value_or(0)]));
  }
}

void RegressionSetup::take_targets() {
  const TargetTotals totals = sum_targets(problem_.data);
  check_total_weight(totals.weight);
  problem_.terms.outputs = std::ssize(totals.sums);
  validate(options_, problem_.terms.columns, 0, problem_.terms.outputs);
  for (const double sum : totals.sums) null_intercepts_.push_back(sum / totals.weight);
  rounding_floor_ =
      kResidualRounding * std::accumulate(totals.squares.begin(), totals.squares.end(), 0.0);
}

void RegressionSetup::take_columns() {
  const Penalty penalty = penalty_of(prior_);
  ColumnSample sample = sample_columns(problem_.data);
  for (const Index column : sample.tiny) {
    // Under a prior in the data's units, such a column rightly counts for nothing.
    if (penalty.absent() || options_.standardize || entry_or(options_.strengths, column, 1) == 0) {
      check_scale(problem_.data, column);
    }
  }
  if (options_.standardize && !penalty.absent()) {
    units_ = standard_deviations(problem_.data, sample.centre);
    for (std::size_t column = 0; column < units_.size(); ++column) {
      const bool indicator =
          !options_.indicator_columns.empty() && options_.indicator_columns[column];
      if (indicator || units_[column] == 0) units_[column] = 1;
    }
  }
  // Centring moves the intercept, so that must be free; and a fixed step is in the data's units.
  const bool free_intercept =
      options_.intercept && (options_.intercept_strength == 0 || penalty.absent());
  if (free_intercept && !solver_.step) problem_.centre = std::move(sample.centre);
}

regression::RegressionObjective RegressionSetup::objective(Penalty penalty,
                                                           const Dataset& data) const {
  regression::Problem problem = problem_;
  problem.data = data;
  const kernels::Terms terms = problem.terms;
  const bool bounded = is_bounded(options_);
  if (bounded || penalty.l1 > 0) {
    problem.non_smooth = {Vector(terms.size()), Vector(terms.size(), -kInfinity),
                          Vector(terms.size(), kInfinity)};
  }
  for (Index column = 0; column <= terms.columns; ++column) {
    const bool weight = column < terms.columns;
    const double strength =
        weight ? entry_or(options_.strengths, column, 1) : options_.intercept_strength;
    const double unit = weight ? entry_or(units_, column, 1) : 1;
    problem.l2[column] = penalty.l2 * strength * unit * unit;
    for (Index k = 0; k < terms.outputs && problem.non_smooth; ++k) {
      const Index at = terms.at(k, column);
      problem.non_smooth->l1[at] = penalty.l1 * strength * unit;
      const double limit = weight || options_.intercept ? kInfinity : 0;
      problem.non_smooth->lower[at] =
          weight ? entry_or(options_.lower_bounds, column, -limit) : -limit;
      problem.non_smooth->upper[at] =
          weight ? entry_or(options_.upper_bounds, column, limit) : limit;
    }
  }
  const regression::Likelihood& likelihood = problem.likelihood;
  problem.sums_to_zero =
      likelihood.loss == Loss::softmax && !likelihood.reference && !problem.non_smooth;
  Traits traits{.rounding_floor = rounding_floor_};
  // A row that is not classified correctly has a loss of at least log 2.
  if (likelihood.loss != Loss::squared && penalty.absent() && !bounded && !has_offsets_) {
    traits.separated_below = 0.99 * least_weight_ * std::numbers::ln2;
  }
  return regression::RegressionObjective(std::move(problem), traits);
}

Index RegressionSetup::row_of(Index output) const {
  return problem_.likelihood.loss == Loss::softmax ? problem_.likelihood.class_of(output) : output;
}

Index RegressionSetup::coefficient_rows() const {
  const regression::Likelihood& likelihood = problem_.likelihood;
  return likelihood.loss == Loss::softmax ? std::ssize(likelihood.classes) : problem_.terms.outputs;
}

Vector RegressionSetup::cold_start() const {
  const Index outputs = problem_.terms.outputs;
  Vector x(problem_.terms.size());
  if (solver_.random_start) {
    // Drawn in an order that does not depend on how the data is stored.
    Coefficients drawn{Vector(coefficient_rows() * problem_.terms.columns),
                       Vector(coefficient_rows())};
    Random random(solver_.seed);
    for (auto* values : {&drawn.weights, &drawn.intercepts}) {
      for (double& value : *values) value = kRandomStart * (2 * random.uniform() - 1);
    }
    x = parameters(drawn);
  } else if (options_.intercept && !solver_.step && !has_offsets_) {
    std::copy_n(null_intercepts_.begin(), outputs, x.end() - outputs);
  }
  return x;
}

Vector RegressionSetup::parameters(const Coefficients& coefficients) const {
  const kernels::Terms terms = problem_.terms;
  const bool relative = coefficient_rows() > terms.outputs;
  const Index reference = problem_.likelihood.reference.value_or(0);
  Vector x(terms.size());
  for (Index k = 0; k < terms.outputs; ++k) {
    double intercept =
        coefficients.intercepts[row_of(k)] - (relative ? coefficients.intercepts[reference] : 0);
    for (Index column = 0; column < terms.columns; ++column) {
      double& weight = x[terms.at(k, column)];
      weight = coefficients.weights[row_of(k) * terms.columns + column];
      if (relative) weight -= coefficients.weights[reference * terms.columns + column];
      intercept += weight * entry_or(problem_.centre, column, 0);
    }
    x[terms.at(k, terms.columns)] = options_.intercept ? intercept : 0;
  }
  return x;
}

Coefficients RegressionSetup::coefficients(ConstSpan parameters) const {
  const kernels::Terms terms = problem_.terms;
  Coefficients result{Vector(coefficient_rows() * terms.columns), Vector(coefficient_rows())};
  for (Index k = 0; k < terms.outputs; ++k) {
    double* const weights = result.weights.data() + row_of(k) * terms.columns;
    for (Index column = 0; column < terms.columns; ++column)
      weights[column] = parameters[terms.at(k, column)];
    long double intercept = parameters[terms.at(k, terms.columns)];
    for (std::size_t column = 0; column < problem_.centre.size(); ++column) {
      intercept -= static_cast<long double>(weights[column]) * problem_.centre[column];
    }
    result.intercepts[row_of(k)] = static_cast<double>(intercept);
  }
  // Free intercepts of all the classes are fixed only up to a constant.
  const regression::Likelihood& likelihood = problem_.likelihood;
  if (likelihood.loss == Loss::softmax && !likelihood.reference &&
      options_.intercept_strength == 0) {
    regression::centre_outputs({terms.outputs, 0}, result.intercepts, problem_.data.executor());
  }
  return result;
}

}  // namespace ogive
