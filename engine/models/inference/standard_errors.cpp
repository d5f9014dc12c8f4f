#include "engine/models/inference/standard_errors.h"

#include <algorithm>
#include <cmath>

#include "engine/models/inference/sandwich.h"
#include "engine/objectives/regression/costs.h"
#include "engine/objectives/regression/passes.h"
#include "kernels/vectors.h"

namespace ogive::inference {
namespace {

using regression::Loss;

// Below this pivot, a Gram matrix of slopes would leave the errors too few digits.
constexpr double kIllConditioned = 1e-7;
// A likelihood-ratio test is a fit of about this many Hessians. Unasked, all of them may take these
// nanoseconds on one core.
constexpr double kHessiansPerTest = 6;
constexpr double kTestNanoseconds = 300e6;
// The covariance of more terms than this would dwarf the rest of a model's file.
constexpr Index kMostTermsKept = 200;
constexpr Index kMostTermsKeptIfAsked = 2000;

bool is_linear(const Problem& problem) { return problem.likelihood.loss == Loss::squared; }

// The trace of the hat matrix: each term, less the share of it that the prior decides.
double effective_parameters(const Problem& problem, const CovarianceRoot& root) {
  const Index free_outputs = root.outputs - (problem.sums_to_zero ? 1 : 0);
  double count = static_cast<double>(root.rank * free_outputs) / static_cast<double>(root.outputs);
  for (Index at = 0; at < root.size(); ++at) {
    const double strength = problem.l2[root.order().column(at)];
    if (strength > 0) count -= strength * root.covariance(at, at);
  }
  return count;
}

Goodness classifier_goodness(const Optimum& optimum, double objective, const RowTotals& totals) {
  const Problem& problem = optimum.problem;
  double loss = objective;
  if (std::holds_alternative<FirthPrior>(optimum.setup.prior())) {
    for (Index at = 0; at < problem.terms.size(); ++at) {
      const double pivot = optimum.hessian.root(at, at);
      if (pivot != 0) loss += std::log(std::abs(pivot));
    }
  }
  for (Index at = 0; at < problem.terms.size(); ++at) {
    loss -= problem.l2[problem.terms.column_of(at)] * std::pow(optimum.parameters[at], 2) / 2;
  }
  const double null_loss =
      !problem.intercept   ? regression::gradient_pass(problem, Vector(problem.terms.size())).value
      : totals.has_offsets ? restricted_optimum(optimum, 0, problem.terms.columns, false)
                           : optimum.setup.null_loss();
  return {2 * (loss - totals.least_loss), 2 * (null_loss - totals.least_loss)};
}

// Returns false where there are too few clusters. The corrections are those of Stata's `regress`
// and of statsmodels: HC1 for least squares and HC0 for a likelihood.
bool apply_kind(const Optimum& optimum, Index output, CovarianceRoot& root, Inference& inference) {
  const bool linear = is_linear(optimum.problem);
  const double noise = inference.goodness[output].residual_sd.value_or(1);
  const double residual = inference.observations - inference.parameters;
  if (linear) inference.degrees_of_freedom = residual;
  if (inference.kind == StandardErrors::classical) {
    root.scale(noise);
    return true;
  }
  const Bread bread{optimum.problem, optimum.parameters, root, output};
  const bool clustered = inference.kind == StandardErrors::clustered;
  Meat meat = clustered ? cluster_meat(bread)
                        : row_meat(bread, optimum.hessian.least_pivot() < kIllConditioned);
  double correction = linear ? inference.observations / residual : 1;
  if (clustered) {
    if (meat.clusters < 2) return false;
    inference.clusters = meat.clusters;
    const auto clusters = static_cast<double>(meat.clusters);
    correction = clusters / (clusters - 1) * (inference.observations - 1) / residual;
    if (linear) inference.degrees_of_freedom = clusters - 1;
  }
  root = sandwich(bread, std::move(meat), correction, noise * noise);
  return true;
}

// Where a dependent term has a weight, so that the fit is one of many, every term that it could
// trade that weight with is arbitrary too. Otherwise the term simply counts as left out.
std::vector<bool> arbitrary_terms(const Optimum& optimum, const CovarianceRoot& root,
                                  const std::function<double(Index term)>& estimate) {
  const FactorOrder order = root.order();
  const Vector& centre = optimum.problem.centre;
  std::vector<bool> arbitrary(root.size());
  for (const Index term : optimum.hessian.dependent()) arbitrary[term] = true;
  for (const Dependence& dependence : optimum.dependent) {
    if (estimate(dependence.term) == 0) continue;
    for (const Index term : dependence.partners) arbitrary[term] = true;
    for (Index k = 0; k < root.outputs && optimum.problem.intercept; ++k) {
      const Index intercept = order.position(k, order.columns);
      double shift = dependence.direction[intercept];
      double size =
          length_of(optimum.hessian, dependence.term) / length_of(optimum.hessian, intercept);
      for (Index column = 0; column < std::ssize(centre); ++column) {
        const double part = dependence.direction[order.position(k, column)] * centre[column];
        shift -= part;
        size += std::abs(part);
      }
      arbitrary[intercept] =
          std::abs(shift) > 1e-6 * size || (arbitrary[intercept] && centre.empty());
    }
  }
  return arbitrary;
}

// Under a prior, a category's weights sum to zero at the optimum, so each is already its level less
// the mean of the levels. Their common part, of which only the prior knows, goes to the intercept.
void centre_levels(const Optimum& optimum, CovarianceRoot& root) {
  const Problem& problem = optimum.problem;
  if (!problem.intercept || problem.l2.back() > 0) return;
  for (const Category& category : optimum.setup.options().inference.categories) {
    const ConstSpan strengths = ConstSpan(problem.l2).subspan(category.first, category.count);
    const auto like_first = [&](double strength) {
      return strength > 0 && strength == strengths[0];
    };
    if (!category.complete || !std::ranges::all_of(strengths, like_first)) continue;
    for (Index k = 0; k < root.outputs; ++k) {
      const auto row = [&](Index column) { return root.row(root.order().position(k, column)); };
      Vector mean(root.rank);
      double share = 1;
      for (Index at = category.first; at < category.first + category.count; ++at) {
        kernels::add_scaled(1 / static_cast<double>(category.count), row(at), mean.data(),
                            root.rank);
        share -= problem.centre.empty() ? 0 : problem.centre[at];
      }
      for (Index at = category.first; at < category.first + category.count; ++at) {
        kernels::add_scaled(-1, mean.data(), row(at), root.rank);
      }
      kernels::add_scaled(share, mean.data(), row(root.columns), root.rank);
    }
  }
}

void record(const Optimum& optimum, Index first_output, CovarianceRoot root, Inference& inference) {
  const regression::Likelihood& likelihood = optimum.problem.likelihood;
  const FactorOrder order = root.order();
  const auto row_of = [&](Index term) {
    const Index k = first_output + order.output(term);
    return likelihood.loss == Loss::softmax ? likelihood.class_of(k) : k;
  };
  const auto place = [&](Coefficients& values, Index term) -> double& {
    const Index column = order.column(term);
    return column == root.columns ? values.intercepts[row_of(term)]
                                  : values.weights[row_of(term) * root.columns + column];
  };
  for (Index term = 0; term < root.size() && !inference.covariance_root.empty(); ++term) {
    const Index line = order.position(row_of(term), order.column(term));
    std::copy_n(root.row(term), root.rank, &inference.covariance_root[line * root.rank]);
  }
  root.uncentre(optimum.problem.centre);
  const std::vector<bool> arbitrary =
      arbitrary_terms(optimum, root, [&](Index term) { return place(inference.estimates, term); });
  for (Index term = 0; term < root.size(); ++term) {
    if (arbitrary[term]) continue;
    place(inference.standard_errors, term) = std::sqrt(root.covariance(term, term));
  }
}

bool refits_for_tests(const Optimum& optimum, StandardErrors kind) {
  if (kind != StandardErrors::classical || is_linear(optimum.problem)) return false;
  const InferenceOptions& options = optimum.setup.options().inference;
  const regression::Costs costs(optimum.problem);
  return options.errors != StandardErrors::automatic ||
         static_cast<double>(options.categories.size()) * kHessiansPerTest *
                 (costs.pass() + costs.hessian(costs.exact_plan())) <=
             kTestNanoseconds;
}

}  // namespace

Inference inference_at(const Optimum& optimum, const Coefficients& estimates, double objective,
                       const RowTotals& totals, StandardErrors kind) {
  const Problem& problem = optimum.problem;
  const CovarianceRoot inverse = inverse_root(problem, optimum.hessian);
  Inference inference{.kind = kind,
                      .posterior = std::ranges::max(problem.l2) > 0,
                      .observations = totals.observations,
                      .parameters = effective_parameters(problem, inverse),
                      .estimates = estimates,
                      .standard_errors = {Vector(estimates.weights.size(), NAN),
                                          Vector(estimates.intercepts.size(), NAN)},
                      .rank = inverse.rank};
  const bool needs_residuals = is_linear(problem) || kind == StandardErrors::clustered;
  if (needs_residuals && !(inference.observations - inference.parameters >= 0.5)) {
    return {.withheld =
                "there are no more rows than terms, counting row weights as frequencies, so the "
                "noise cannot be measured"};
  }
  inference.goodness = is_linear(problem)
                           ? sums_of_squares(problem, optimum.parameters, totals)
                           : std::vector{classifier_goodness(optimum, objective, totals)};
  const bool asked = optimum.setup.options().inference.errors != StandardErrors::automatic;
  const Index terms = estimates.outputs() * (estimates.columns() + 1);
  if (terms <= (asked ? kMostTermsKeptIfAsked : kMostTermsKept)) {
    inference.covariance_root.resize(terms * inverse.rank);
    inference.centre = problem.centre;
  }
  for (Index output = 0; output < std::ssize(inference.goodness); ++output) {
    complete_goodness(inference.goodness[output], problem, totals, inference.parameters);
    CovarianceRoot root = inverse;
    if (!apply_kind(optimum, output, root, inference)) {
      return {.withheld = "clustered errors need at least two clusters, and there is one"};
    }
    if (!inference.posterior) {
      test_categories(optimum, root, output,
                      refits_for_tests(optimum, kind) ? std::optional(objective) : std::nullopt,
                      inference);
    }
    centre_levels(optimum, root);
    record(optimum, output, std::move(root), inference);
  }
  return inference;
}

}  // namespace ogive::inference
