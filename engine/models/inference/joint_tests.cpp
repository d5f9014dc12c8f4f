#include "engine/models/inference/joint_tests.h"

#include <algorithm>
#include <cmath>

#include "engine/models/distributions.h"
#include "engine/models/inference/firth.h"
#include "engine/models/inference/firth_optimum.h"
#include "engine/solvers/minimize.h"
#include "kernels/vectors.h"

namespace ogive::inference {
namespace {

// A prior this many times as strong as the data holds a weight at zero, to as many digits.
constexpr double kHolding = 1e12;
// The gap, in units of log-likelihood, that a restricted fit may leave.
constexpr double kRestrictedGap = 1e-7;

// None if a later column depends on the category, which could then be dropped at no loss.
std::vector<Index> tested_terms(const Optimum& optimum, const CovarianceRoot& root,
                                const Category& category) {
  const auto within = [&](Index term) {
    const Index column = root.order().column(term);
    return column >= category.first && column < category.first + category.count;
  };
  for (const Dependence& dependence : optimum.dependent) {
    if (!within(dependence.term) && std::ranges::any_of(dependence.partners, within)) return {};
  }
  std::vector<Index> terms;
  for (Index term = 0; term < root.size(); ++term) {
    if (within(term) && optimum.hessian.root(term, term) != 0) terms.push_back(term);
  }
  return terms;
}

// b' V^-1 b, or NaN where V is singular, as with fewer clusters than terms.
double wald_statistic(const Optimum& optimum, const CovarianceRoot& root, Index first_output,
                      const std::vector<Index>& terms) {
  const TriangularFactor covariance = TriangularFactor::cholesky(
      std::ssize(terms), [&](Index a, Index b) { return root.covariance(terms[a], terms[b]); },
      optimum.problem.data.executor());
  if (!covariance.dependent().empty()) return NAN;
  Vector estimates;
  for (const Index term : terms) {
    estimates.push_back(optimum.parameters[optimum.problem.terms.at(
        first_output + root.order().output(term), root.order().column(term))]);
  }
  Vector solved = estimates;
  covariance.solve(solved, 0);
  return kernels::dot(estimates.data(), solved.data(), std::ssize(terms));
}

}  // namespace

double restricted_optimum(const Optimum& optimum, Index first, Index count, bool firth) {
  Problem problem = optimum.problem;
  std::ranges::fill(problem.l2, 0.0);
  Vector start = optimum.setup.cold_start();
  std::fill(start.begin(), start.end() - problem.terms.outputs, 0.0);
  for (Index column = first; column < first + count; ++column) {
    const double length =
        length_of(optimum.hessian, FactorOrder{problem.terms.columns}.position(0, column));
    problem.l2[column] = length > 0 ? kHolding * length * length : 1;
  }
  const std::unique_ptr<Objective> objective =
      firth ? firth_objective(problem) : std::make_unique<regression::RegressionObjective>(problem);
  const auto rows = static_cast<double>(problem.data.shape().rows);
  const SolverOptions options{.solver = firth ? Solver::lbfgs : Solver::newton,
                              .tolerance = std::max(kRestrictedGap / rows, 1e-14)};
  Solution solution = minimize(*objective, std::move(start), options);
  if (firth) solution = better_firth_optimum(*objective, problem, std::move(solution), options);
  const Summary& summary = solution.summary;
  if (summary.stop == Stop::cancelled) throw Cancelled();
  return summary.converged() ? summary.objective : NAN;
}

void test_categories(const Optimum& optimum, const CovarianceRoot& root, Index first_output,
                     std::optional<double> objective, Inference& inference) {
  const bool firth = std::holds_alternative<FirthPrior>(optimum.setup.prior());
  for (const Category& category : optimum.setup.options().inference.categories) {
    const std::vector<Index> terms = tested_terms(optimum, root, category);
    if (terms.empty()) continue;
    JointTest test{.first = category.first,
                   .count = category.count,
                   .output = first_output,
                   .statistic = NAN,
                   .degrees_of_freedom = std::ssize(terms)};
    if (objective) {
      const double restricted = restricted_optimum(optimum, category.first, category.count, firth);
      test.statistic = std::max(2 * (restricted - *objective), 0.0);
    }
    if (std::isnan(test.statistic)) {
      test.kind = std::isinf(inference.degrees_of_freedom) ? TestKind::wald : TestKind::f;
      test.statistic = wald_statistic(optimum, root, first_output, terms);
    }
    if (!(test.statistic >= 0)) continue;
    const auto degrees = static_cast<double>(test.degrees_of_freedom);
    if (test.kind == TestKind::f) test.statistic /= degrees;
    test.p_value = test.kind == TestKind::f
                       ? f_tail(test.statistic, degrees, inference.degrees_of_freedom)
                       : chi_squared_tail(test.statistic, degrees);
    inference.tests.push_back(test);
  }
}

}  // namespace ogive::inference
