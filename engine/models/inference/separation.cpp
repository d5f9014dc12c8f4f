// Names the columns that separate the classes: those that do so alone, if there are any, and
// otherwise a small set that does so together.
#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "engine/models/columns.h"
#include "engine/models/inference/diagnosis.h"
#include "engine/models/inference/extents.h"
#include "engine/models/inference/margin_cone.h"
#include "engine/models/inference/row_access.h"

namespace ogive::inference {
namespace {

using regression::Problem;
using Answer = Separability::Answer;
using Columns = std::vector<Index>;

// On one core: the most that is spent on why a solver stalled, and on a shorter list of columns.
constexpr double kDecidingNanoseconds = 5e9;
constexpr double kNamingNanoseconds = 0.5e9;
// A column that adds less than this share of the largest to the margins has no part in them.
constexpr double kLeastMarginShare = 1e-6;
constexpr std::size_t kMostListed = 8;

bool is_free(const Problem& problem, Index column) {
  const Index at = problem.terms.at(0, column);
  const std::optional<NonSmooth>& limits = problem.non_smooth;
  return problem.l2[column] == 0 &&
         (!limits ||
          (limits->l1[at] == 0 && std::isinf(limits->lower[at]) && std::isinf(limits->upper[at])));
}

void find_lone_columns(const Problem& problem, const std::vector<Category>& categories,
                       const Columns& free, bool intercept, Diagnosis& diagnosis) {
  if (Extents::too_large(problem)) return;
  const Extents extents(problem.likelihood, problem.data, all_columns(problem));
  Columns& found = diagnosis.separating;
  for (const Index column : free) {
    if (!extents.separates(column, intercept)) continue;
    found.push_back(column);
    diagnosis.complete |= intercept && extents.predicts(column);
  }
  for (const Category& category : categories) {
    Columns levels(category.count);
    std::iota(levels.begin(), levels.end(), category.first);
    if (levels.empty() || !intercept || !std::ranges::includes(free, levels)) continue;
    diagnosis.complete |= extents.predicts(category);
    if (extents.baseline_separates(category))
      found.insert(found.end(), levels.begin(), levels.end());
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
}

// The columns that have a part, the largest first.
Columns by_size(const Columns& columns, const Vector& sizes) {
  std::vector<std::pair<double, Index>> ranked;
  for (std::size_t at = 0; at < columns.size(); ++at) ranked.emplace_back(-sizes[at], columns[at]);
  std::ranges::sort(ranked);
  Columns result;
  for (const auto& [size, column] : ranked) {
    if (size < kLeastMarginShare * ranked[0].first) result.push_back(column);
  }
  return result;
}

// Bisects for the shortest head of the list that separates, then drops what it can from that.
Columns fewest(const Problem& problem, Columns columns, bool intercept) {
  double nanoseconds = kNamingNanoseconds;
  const auto take = [&](const Columns& fewer) {
    if (separability(problem, fewer, intercept, nanoseconds).answer != Answer::yes) return false;
    columns = fewer;
    return true;
  };
  for (Index too_few = 1; too_few + 1 < std::ssize(columns);) {
    const Index middle = (too_few + std::ssize(columns)) / 2;
    if (!take({columns.begin(), columns.begin() + middle})) too_few = middle;
  }
  for (Index at = std::ssize(columns) - 2; at >= 0 && columns.size() > 2; --at) {
    Columns fewer = columns;
    fewer.erase(fewer.begin() + at);
    take(fewer);
  }
  std::ranges::sort(columns);
  return columns;
}

// Where the cone is too dear: the weights that have grown, or with some rows alone separated, those
// that Newton's method would still move.
Columns growing_columns(const regression::RegressionObjective& objective, const Columns& free,
                        const RegressionFit& fit, bool complete) {
  const Problem& problem = objective.problem();
  Vector direction = fit.parameters;
  if (!complete && objective.cost(Detail::exact) < kDecidingNanoseconds) {
    const Point point = objective.evaluate(fit.parameters, Detail::exact);
    if (point.curvature) direction = point.curvature->solve(point.gradient);
  }
  const Vector deviations = standard_deviations(problem.data, problem.centre);
  Vector sizes;
  for (const Index column : free) {
    double& size = sizes.emplace_back();
    for (Index k = 0; k < problem.terms.outputs; ++k) {
      size += std::abs(direction[problem.terms.at(k, column)]) * deviations[column];
    }
  }
  return by_size(free, sizes);
}

std::string positions_text(const Columns& columns) {
  if (columns.empty()) return "the features";
  std::string text = columns.size() == 1 ? "column " : "columns ";
  for (std::size_t at = 0; at < std::min(columns.size(), kMostListed); ++at) {
    text += fmt::format("{}{}", at > 0 ? ", " : "", columns[at]);
  }
  if (columns.size() > kMostListed)
    text += fmt::format(" and {} more", columns.size() - kMostListed);
  return text + " (counted from 0)";
}

}  // namespace

std::string separation_reason(const Diagnosis& diagnosis, const std::string& columns,
                              bool several) {
  return fmt::format(
      "there is no finite optimum: {} {} the classes{}, so some weights grow without limit; use a "
      "prior, Gaussian or Firth's",
      columns,
      !several             ? "separates"
      : diagnosis.together ? "together separate"
                           : "each separate",
      diagnosis.complete ? " (complete separation)" : " in some rows (quasi-complete separation)");
}

void check_separation(const regression::RegressionObjective& objective,
                      const std::vector<Category>& categories, RegressionFit& fit,
                      Diagnosis& diagnosis) {
  const Problem& problem = objective.problem();
  const bool known = fit.summary.stop == Stop::no_finite_optimum;
  const bool intercept = problem.intercept && is_free(problem, problem.terms.columns);
  Columns free = all_columns(problem);
  std::erase_if(free, [&](Index column) { return !is_free(problem, column); });
  if (free.empty()) return;
  find_lone_columns(problem, categories, free, intercept, diagnosis);
  if (diagnosis.separating.empty()) {
    double nanoseconds = known ? kNamingNanoseconds : kDecidingNanoseconds;
    const Separability found = separability(problem, free, intercept, nanoseconds);
    if (found.answer != Answer::yes && !known) return;
    diagnosis.together = true;
    diagnosis.complete = fit.summary.objective < objective.traits().separated_below;
    diagnosis.separating = found.answer == Answer::yes
                               ? fewest(problem, by_size(free, found.sizes), intercept)
                               : growing_columns(objective, free, fit, diagnosis.complete);
  }
  fit.summary.stop = Stop::no_finite_optimum;
  fit.summary.reason = separation_reason(diagnosis, positions_text(diagnosis.separating),
                                         diagnosis.separating.size() != 1);
}

}  // namespace ogive::inference
