#include <cmath>

#include "engine/models/inference/covariance_root.h"
#include "engine/models/inference/diagnosis.h"
#include "engine/models/inference/extents.h"
#include "engine/models/inference/row_access.h"
#include "engine/models/labels.h"
#include "engine/objectives/regression/costs.h"

namespace ogive::inference {
namespace {

using regression::Loss;

// Reading a table costs some tens of passes, so a Hessian of this many is a small share; and one of
// these nanoseconds is not felt at all.
constexpr double kCheapPasses = 5;
constexpr double kCheapNanoseconds = 40e6;
// Among more sparse columns than this, empty ones are a matter of course.
constexpr Index kMostEmptyColumns = 1000;
// The share of a target's variance that a leak may leave unexplained.
constexpr double kUnexplained = 1e-9;
// A variance under this share of the mean square is the rounding of the mean.
constexpr double kConstantTarget = 1e-28;
// A prior this strong keeps a 0/1 column from standing in for any other.
constexpr double kExcluding = 1e30;

// Numeric columns and categories that may yet prove constant, or leaks.
struct Suspects {
  std::vector<Index> constant = {};
  std::vector<Index> columns = {};
  std::vector<Category> categories = {};

  [[nodiscard]] std::vector<Index> all() const {
    std::vector<Index> result = constant;
    result.insert(result.end(), columns.begin(), columns.end());
    for (const Category& category : categories) {
      for (Index at = 0; at < category.count; ++at) result.push_back(category.first + at);
    }
    std::ranges::sort(result);
    result.erase(std::unique(result.begin(), result.end()), result.end());
    return result;
  }
};

// Sums of w z, w z y and w z^2, where y is the first target less its mean. They give the share of
// the target's variance that a straight line, or a mean for each level, explains.
void keep_exact_fits(const Problem& problem, const Dataset& data, Suspects& suspects) {
  if (suspects.columns.empty() && suspects.categories.empty()) return;
  const TargetTotals targets = sum_targets(data);
  const double total = targets.weight;
  const double mean = targets.sums[0] / total;
  const kernels::Terms terms{3, problem.terms.columns, problem.terms.by_column};
  const auto kernel = [&](const Shard& shard, Span partial) {
    const kernels::Sweep job{.features = shard.features,
                             .centre = problem.centres(),
                             .sums = 2,
                             .square_sums = 1,
                             .totals = partial.data()};
    regression::run_sweep(job, shard, [&](const kernels::Block& block) {
      for (Index row = 0; row < block.rows.count; ++row) {
        const double weight = row_weight(shard, block.rows[row]);
        const double target = kernels::element(shard.targets, block.rows[row]) - mean;
        block.factors[row] = block.factors[2 * kernels::kBlockStride + row] = weight;
        block.factors[kernels::kBlockStride + row] = weight * target;
        partial.back() += weight * target * target;
      }
    });
  };
  const Vector sums = data.reduce({terms.size() + 1, 5 + data.shape().entries_per_row(), kernel});
  const auto sum = [&](Index which, Index column) { return sums[terms.at(which, column)]; };
  const double enough = (1 - kUnexplained) * sums.back();
  const bool varies = sums.back() > kConstantTarget * targets.squares[0];
  // A few rows of one value show nothing either way.
  if (!varies && data.shape().rows < problem.data.shape().rows) return;
  std::erase_if(suspects.columns, [&](Index column) {
    const double squares = sum(2, column) - sum(0, column) * (sum(0, column) / total);
    return !(varies && squares > 1e-6 * sum(2, column) &&
             std::abs(sum(1, column)) > std::sqrt(enough) * std::sqrt(squares));
  });
  std::erase_if(suspects.categories, [&](const Category& category) {
    double explained = 0;
    double rest_weight = total;
    double rest_sum = 0;
    for (Index column = category.first; column < category.first + category.count; ++column) {
      const double weight =
          sum(0, column) + (problem.centre.empty() ? 0 : problem.centre[column] * total);
      if (weight > 1e-12 * total) explained += std::pow(sum(1, column), 2) / weight;
      rest_weight -= weight;
      rest_sum -= sum(1, column);
    }
    if (rest_weight > 1e-12 * total) explained += rest_sum * rest_sum / rest_weight;
    return !(varies && explained > enough);
  });
}

void narrow(const Problem& problem, const Dataset& data, Suspects& suspects) {
  const bool linear = problem.likelihood.loss == Loss::squared;
  if (linear) keep_exact_fits(problem, data, suspects);
  const std::vector<Index> chosen = linear ? suspects.constant : suspects.all();
  if (chosen.empty()) return;
  const Extents extents(problem.likelihood, data, chosen);
  const bool empty_counts = !data.shape().sparse || problem.terms.columns <= kMostEmptyColumns;
  std::erase_if(suspects.constant, [&](Index column) {
    const std::optional<double> value = extents.only_value(column);
    return !value || !(*value == 0 ? empty_counts : problem.intercept);
  });
  if (linear) return;
  std::erase_if(suspects.columns, [&](Index column) { return !extents.predicts(column); });
  std::erase_if(suspects.categories, [&](const Category& own) { return !extents.predicts(own); });
}

Problem as_least_squares(const Problem& problem, const std::vector<Category>& categories) {
  Problem plain{.data = problem.data,
                .likelihood = {},
                .terms = {1, problem.terms.columns, problem.terms.by_column},
                .intercept = problem.intercept,
                .centre = problem.centre,
                .l2 = Vector(problem.terms.columns + 1)};
  for (const Category& category : categories) {
    if (category.complete && category.count > 0) plain.l2[category.first] = kExcluding;
  }
  return plain;
}

std::vector<Collinearity> dependent_columns(const Problem& problem, bool& any) {
  const regression::RegressionObjective objective(problem);
  const Point point = objective.evaluate(Vector(problem.terms.size()), Detail::exact);
  any = !point.curvature || point.curvature->trust.nullity > 0;
  std::vector<Collinearity> found;
  if (!point.curvature) return found;
  for (const Dependence& dependence : dependences(problem, factor_of(*point.curvature))) {
    Collinearity own{dependence.term - 1};
    for (const Index partner : dependence.partners) {
      if (partner > 0) own.partners.push_back(partner - 1);
    }
    if (!own.partners.empty()) found.push_back(std::move(own));
  }
  return found;
}

}  // namespace

bool has_cheap_hessian(const Problem& problem) {
  const regression::Costs costs(problem);
  return costs.hessian(costs.exact_plan()) <= kCheapNanoseconds + kCheapPasses * costs.pass();
}

void check_columns(const Problem& problem, const std::vector<Category>& categories,
                   Diagnosis& diagnosis) {
  if (Extents::too_large(problem)) return;
  const Index rows = problem.data.shape().rows;
  Suspects suspects{.constant = all_columns(problem)};
  std::vector<bool> is_level(problem.terms.columns);
  for (const Category& category : categories) {
    std::fill_n(is_level.begin() + category.first, category.count, true);
    // Levels with a row or two each predict anything, as do a line's two points.
    if (category.count > 0 && 2 * category.count < rows) suspects.categories.push_back(category);
  }
  for (Index column = 0; column < problem.terms.columns && rows > 2; ++column) {
    if (!is_level[column]) suspects.columns.push_back(column);
  }
  const Dataset few = glimpse(problem.data);
  if (few.shape().rows < rows) narrow(problem, few, suspects);
  narrow(problem, problem.data, suspects);
  diagnosis.constant = suspects.constant;
  diagnosis.leaks = suspects.columns;
  for (const Category& category : suspects.categories) diagnosis.leaks.push_back(category.first);
  std::ranges::sort(diagnosis.leaks);
}

std::vector<Collinearity> collinear_columns(const Problem& problem,
                                            const std::vector<Category>& categories) {
  Problem plain = as_least_squares(problem, categories);
  if (plain.terms.columns >= plain.data.shape().rows || !has_cheap_hessian(plain)) return {};
  bool any = true;
  plain.data = glimpse(problem.data, 2000 + 5 * plain.terms.columns);
  if (plain.data.shape().rows < problem.data.shape().rows) dependent_columns(plain, any);
  plain.data = problem.data;
  return any ? dependent_columns(plain, any) : std::vector<Collinearity>();
}

}  // namespace ogive::inference
