#include "engine/models/regression_path.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "engine/models/fewer_rows.h"
#include "engine/runtime/memory_room.h"
#include "engine/runtime/peers.h"

namespace ogive {
namespace {

// A Gaussian prior this many times stronger than the data leaves weights near zero.
constexpr double kOverwhelming = 10;
constexpr double kGaussianSpan = 1e6;
// With more columns than rows, a weak L1 prior only interpolates.
constexpr double kSparseSpan = 1e4;
constexpr double kWideSparseSpan = 1e2;
constexpr Index kMostValues = 10'000;

// The C at which the first weight leaves zero or, with no L1 term, stays near it.
double strongest_c(const RegressionSetup& setup) {
  const Penalty unit = penalty_of(with_c(setup.prior(), 1));
  const Dataset& data = setup.problem().data;
  const regression::RegressionObjective objective = setup.objective(unit, data);
  const regression::Problem& problem = objective.problem();
  double strength = 0;
  if (unit.l1 > 0) {
    const Vector null_fit = fit_regression(setup, {.l1 = 1e100}, data).parameters;
    const Vector gradient = setup.objective({}, data).evaluate(null_fit, Detail::none).gradient;
    for (std::size_t at = 0; at < gradient.size(); ++at) {
      const double l1 = problem.non_smooth->l1[at];
      if (l1 > 0) strength = std::max(strength, std::abs(gradient[at]) / l1);
    }
  } else {
    const Vector diagonal = setup.objective({}, data).hessian_diagonal({setup.cold_start(), 0, {}});
    for (Index at = 0; at < std::ssize(diagonal); ++at) {
      const double l2 = problem.l2[problem.terms.column_of(at)];
      if (l2 > 0) strength = std::max(strength, kOverwhelming * diagonal[at] / l2);
    }
  }
  // A bad feature is reported by the first fit.
  return strength > 0 && std::isfinite(strength) ? 1 / (strength * (1 + 1e-9)) : 1;
}

struct Earlier {
  double strength;
  Vector parameters;
};

// Between the points where a weight enters or leaves, a lasso's path is linear in the strength, and
// other paths nearly so over a short step. No weight is carried across zero.
Vector extrapolated(const std::deque<Earlier>& earlier, double strength) {
  const Earlier& last = earlier.front();
  const Earlier& before = earlier.back();
  const double share = (strength - last.strength) / (last.strength - before.strength);
  Vector x = last.parameters;
  if (!(share > 0 && share < 2 && strength > 0.6 * last.strength)) return x;
  for (std::size_t at = 0; at < x.size(); ++at) {
    const double next = x[at] + share * (x[at] - before.parameters[at]);
    x[at] = next * x[at] > 0 ? next : 0;
  }
  return x;
}

template <class Model>
Path<Model> path_of(const MatrixView& x, const MatrixView& y, const FitOptions& options,
                    const PathOptions& path, const SolverOptions& solver) {
  const Executor executor(solver.runtime);
  const Dataset data({x, y, options.row_weights, options.offsets}, executor);
  const RegressionSetup setup(kind_of<Model>(), data, options, solver, GaussianPrior{});
  Path<Model> result{c_values_of(setup, path), {}};
  std::vector<RegressionFit> fits(result.c_values.size());
  const auto weights = static_cast<double>(setup.problem().terms.size());
  require_memory(static_cast<double>(fits.size()) * weights * sizeof(double),
                 fmt::format("a path of {} fits", fits.size()), "use fewer values of C");
  follow_path(setup, data, result.c_values, [&](Index at, RegressionFit fit) {
    fits[at] = {{}, std::move(fit.coefficients), std::move(fit.summary)};
  });
  for (RegressionFit& fit : fits) result.fits.push_back(public_fit<Model>(setup, std::move(fit)));
  return result;
}

}  // namespace

Vector c_values_of(const RegressionSetup& setup, const PathOptions& path) {
  if (penalty_of(setup.prior()).absent())
    throw OptionError("a path varies the prior's strength, so it needs a prior");
  for (const double c : path.c_values) with_c(setup.prior(), c);
  if (!path.c_values.empty()) return path.c_values;
  if (path.count < 1 || path.count > kMostValues) {
    throw OptionError(
        fmt::format("a path has from 1 to {} values, not {}", kMostValues, path.count));
  }
  const DataShape& shape = setup.problem().data.shape();
  const double span = path.span.value_or(penalty_of(setup.prior()).l1 == 0 ? kGaussianSpan
                                         : shape.rows > shape.columns      ? kSparseSpan
                                                                           : kWideSparseSpan);
  if (!(span >= 1 && std::isfinite(span))) {
    throw OptionError(fmt::format("a path's span must be at least 1, not {}", span));
  }
  Vector c_values(path.count, strongest_c(setup));
  for (Index at = 1; at < path.count; ++at) {
    c_values[at] *= std::pow(span, static_cast<double>(at) / static_cast<double>(path.count - 1));
  }
  return c_values;
}

void follow_path(const RegressionSetup& setup, const Dataset& data, const Vector& c_values,
                 const std::function<void(Index, RegressionFit)>& use) {
  std::vector<Index> order(c_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return c_values[a] < c_values[b]; });
  const std::optional<FewerRows> fewer =
      c_values.size() > 2 ? stand_in_rows(setup, data) : std::nullopt;
  const Dataset rows = fewer ? Dataset::replicated(fewer->view(), data.executor()) : data;
  Recall recall;
  std::deque<Earlier> earlier;
  for (const Index at : order) {
    const Vector warm = earlier.empty() ? Vector() : extrapolated(earlier, 1 / c_values[at]);
    RegressionFit fit = fit_regression(setup, penalty_of(with_c(setup.prior(), c_values[at])), rows,
                                       earlier.empty() ? nullptr : &warm, &recall);
    if (fit.summary.stop == Stop::cancelled) throw Cancelled();
    earlier.push_front({1 / c_values[at], fit.parameters});
    if (earlier.size() > 2) earlier.pop_back();
    use(at, std::move(fit));
  }
}

Path<LogisticModel> logistic_path(const MatrixView& x, const MatrixView& y,
                                  const FitOptions& options, const PathOptions& path,
                                  const SolverOptions& solver) {
  return Peers(solver.runtime).together([&] {
    return path_of<LogisticModel>(x, y, options, path, solver);
  });
}

Path<LinearModel> linear_path(const MatrixView& x, const MatrixView& y, const FitOptions& options,
                              const PathOptions& path, const SolverOptions& solver) {
  return Peers(solver.runtime).together([&] {
    return path_of<LinearModel>(x, y, options, path, solver);
  });
}

}  // namespace ogive
