#include "engine/solvers/minimize.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogive/option_table.h>

#include <algorithm>
#include <cmath>

#include "engine/solvers/run.h"

namespace ogive {
namespace {

// Below this cost of a Newton iteration, nothing cleverer pays for its overhead.
constexpr double kCheapHessianNanoseconds = 100e3;
// Least squares with a prior is solved directly while that costs fewer passes than iterating would.
constexpr double kDirectPasses = 25;

bool is_smooth(const Objective& objective) { return objective.non_smooth() == nullptr; }

struct Method {
  Solver solver;
  void (*run)(Run&);
  Index default_iterations;
  bool takes_step = false;
  /// What it needs beyond a smooth objective, and in words.
  bool (*suits)(const Objective&) = nullptr;
  std::string_view needs = {};
};

constexpr std::array kMethods = {
    Method{Solver::gradient, run_gradient, 100'000, true},
    Method{Solver::stochastic, run_stochastic, 2000, true,
           [](const Objective& objective) { return objective.traits().rows > 0; },
           "an objective that is a sum over rows"},
    Method{Solver::momentum, run_momentum, 100'000, true},
    Method{Solver::conjugate_gradient, run_conjugate_gradient, 20'000},
    Method{Solver::newton, run_newton, 500, false,
           [](const Objective& objective) { return objective.cost(Detail::exact) < kInfinity; },
           "few enough parameters for their Hessian to fit in memory"},
    Method{Solver::irls, run_irls, 500, false,
           [](const Objective& objective) { return objective.cost(Detail::qr) < kInfinity; },
           "a regression with few enough weights for their QR factor to fit in memory"},
    Method{Solver::newton_cg, run_newton_cg, 1000},
    Method{Solver::lbfgs, run_lbfgs, 20'000},
    Method{Solver::coordinate, run_coordinate, 1000},
};

const Method& method_of(Solver solver) {
  return *std::find_if(kMethods.begin(), kMethods.end(),
                       [&](const Method& method) { return method.solver == solver; });
}

bool suits(const Method& method, const Objective& objective) {
  if (!is_smooth(objective)) return method.solver == Solver::coordinate;
  return method.suits == nullptr || method.suits(objective);
}

void check_choice(const Method& method, const Objective& objective, const SolverOptions& options) {
  const bool suitable = suits(method, objective);
  if (suitable && (!options.step || method.takes_step)) return;
  std::vector<std::string_view> others;
  for (const Method& other : kMethods) {
    if (suitable ? other.takes_step : suits(other, objective))
      others.push_back(name_of(other.solver));
  }
  if (suitable) {
    throw OptionError(fmt::format("step does not apply to the solver {}; it applies to {}",
                                  name_of(options.solver), fmt::join(others, ", ")));
  }
  throw OptionError(fmt::format(
      "the solver {} needs {}; for this model use {}", name_of(method.solver),
      is_smooth(objective) ? method.needs : "a smooth objective, without an L1 term or bounds",
      fmt::join(others, ", ")));
}

Solver automatic_choice(const Objective& objective) {
  if (!is_smooth(objective)) return Solver::coordinate;
  const Traits& traits = objective.traits();
  const double exact = objective.cost(Detail::exact);
  const bool direct =
      traits.quadratic && exact < kInfinity &&
      (traits.has_free_weights || exact < kDirectPasses * objective.cost(Detail::none));
  return direct || exact < kCheapHessianNanoseconds ? Solver::newton : Solver::lbfgs;
}

}  // namespace

void Run::start(Request curvature) {
  Point first = objective.evaluate(point.x, curvature);
  if (!std::isfinite(first.value)) throw InvalidStart();
  point = std::move(first);
}

Solution minimize(const Objective& objective, Vector start, const SolverOptions& options, bool warm,
                  Recall* recall, bool polish) {
  options.validate();
  const bool automatic = options.solver == Solver::automatic;
  const Method& method = method_of(automatic ? automatic_choice(objective) : options.solver);
  check_choice(method, objective, options);
  objective.normalise(start);
  Run run{objective,
          options,
          VectorAlgebra(objective.executor()),
          Monitor(objective, options, options.max_iterations.value_or(method.default_iterations)),
          {std::move(start), 0, {}},
          warm,
          recall};
  if (!polish) run.monitor.forgo_polishing();
  if (run.monitor.resume(run.point.x)) run.warm = true;
  try {
    method.run(run);
  } catch (const Cancelled&) {
    if (run.point.gradient.size() != run.point.x.size()) throw;
    run.monitor.stop(run.point, Stop::cancelled, "cancelled before it converged");
  }
  Solution solution{std::move(run.point.x), run.monitor.take_summary(), run.point.curvature};
  const bool direct = automatic && method.solver == Solver::newton && objective.traits().quadratic;
  solution.summary.solver = direct ? "direct" : name_of(method.solver);
  return solution;
}

}  // namespace ogive
