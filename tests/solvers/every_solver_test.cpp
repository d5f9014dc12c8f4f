// One set of problems that every solver must pass, and what each owes its caller.
#include <gmock/gmock.h>
#include <ogive/errors.h>
#include <ogive/maximize.h>
#include <ogive/option_table.h>

#include "tests/support/regressions.h"

namespace ogive {
// Without this, a test's name holds the options' raw bytes.
std::ostream& operator<<(std::ostream& out, const SolverOptions& options) {
  return out << name_of(options.solver);
}
}  // namespace ogive

namespace ogive::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<SolverOptions> every_solver() {
  std::vector<SolverOptions> all;
  for (const std::string_view name : names_of(Solver{}))
    all.push_back({from_name<Solver>("solver", name)});
  all.push_back({.solver = Solver::momentum, .momentum = Momentum::heavy_ball});
  return all;
}

class EverySolver : public ::testing::TestWithParam<SolverOptions> {
 protected:
  [[nodiscard]] static bool handles_l1() {
    return GetParam().solver == Solver::automatic || GetParam().solver == Solver::coordinate;
  }

  static void expect_optimum(Regression& data, const FitOptions& options,
                             const Reference& reference) {
    const double optimum = reference.optimum();
    for (const MatrixView& x : {data.dense(), data.sparse()}) {
      SCOPED_TRACE(::testing::Message() << data.classes << " classes, sparse " << x.is_sparse()
                                        << ", l2 " << reference.l2);
      const AnyFit fit = fit_any(data, x, options, GetParam());
      EXPECT_TRUE(fit.summary.converged()) << fit.summary.reason;
      EXPECT_NEAR(reference.value(fit.coefficients), optimum, 1e-6 * optimum);
      EXPECT_NEAR(fit.summary.objective, reference.value(fit.coefficients), 1e-9 * optimum);
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Solvers, EverySolver, ::testing::ValuesIn(every_solver()),
                         [](const auto& named) {
                           std::string name(name_of(named.param.solver));
                           std::erase(name, '-');
                           return name +
                                  (named.param.momentum == Momentum::heavy_ball ? "heavy" : "");
                         });

TEST_P(EverySolver, ReachesTheOptimumOfEverySmoothModel) {
  for (const Index classes : {0, 2, 4}) {
    for (const Index rows : {60, 2600}) {
      Regression data = random_regression(classes + rows, rows, rows > 100 ? 4 : 3, classes,
                                          classes == 0 ? 2 : 1);
      expect_optimum(data, {.prior = NoPrior{}}, {data});
      expect_optimum(data, {.prior = GaussianPrior{0.5}}, {data, 0, 4});
    }
  }
}

TEST_P(EverySolver, HandlesL1AndBoundsOrNamesTheSolverThatDoes) {
  for (const Index classes : {0, 2, 3}) {
    Regression data = random_regression(classes, 200, 8, classes);
    if (!handles_l1()) {
      EXPECT_THAT([&] { fit_any(data, data.dense(), {.prior = LaplacePrior{}}, GetParam()); },
                  ThrowsMessage<OptionError>(HasSubstr("use coordinate")));
      continue;
    }
    expect_optimum(data, {.prior = LaplacePrior{0.1}}, {data, 10, 0});
    expect_optimum(data, {.prior = ElasticNetPrior{0.2, 0.4}}, {data, 2, 3});
    expect_optimum(data, {.prior = GaussianPrior{}, .lower_bounds = std::vector(8, 0.0)},
                   {data, 0, 1, 0});
  }
}

TEST_P(EverySolver, FindsThatSeparatedClassesHaveNoOptimum) {
  const std::vector<std::pair<std::vector<double>, std::vector<double>>> cases = {
      {{1, 2, 3, 4}, {0, 0, 1, 1}},
      {{0, 0, 0, 1, 1, 1, 1, 1}, {1, 0, 0, 1, 1, 1, 1, 1}},
      {{1, 2, 3, 3, 4, 5}, {0, 0, 0, 1, 1, 1}},
      {{1, 2, 1, 2, 7, 8}, {0, 0, 1, 1, 2, 2}}};
  for (const auto& [x, y] : cases) {
    const Summary summary = fit_logistic(x, y, {.prior = NoPrior{}}, GetParam()).summary;
    EXPECT_EQ(summary.stop, Stop::no_finite_optimum) << x.size() << ' ' << summary.reason;
  }
}

TEST_P(EverySolver, IsNotFooledByAnOutlier) {
  // The last row agrees with the others' slope, so in the end it has no say.
  const std::vector<double> x = {0, 0, 0, 1, 1, 1, 1, 1, 1e8};
  const std::vector<double> y = {1, 0, 0, 1, 1, 1, 1, 0, 1};
  const auto [model, summary] = fit_logistic(x, y, {.prior = NoPrior{}}, GetParam());
  EXPECT_NE(summary.stop, Stop::no_finite_optimum);
  if (summary.converged() || GetParam().solver == Solver::automatic) {
    EXPECT_NEAR(model.coefficients().weights[0], std::log(8.0), 5e-3) << summary.reason;
  }
}

// A large Hessian has fewer parts than threads, which then share each part's columns.
TEST(WideHessian, GivesTheSameBitsOnAnyThreads) {
  Regression data = random_regression(6, 1500, 300, 2);
  const auto fit_on = [&](int threads) {
    return fit_any(data, data.dense(), {},
                   {.solver = Solver::newton, .max_iterations = 2, .runtime = {.threads = threads}})
        .coefficients;
  };
  EXPECT_EQ(fit_on(64), fit_on(1));
}

TEST_P(EverySolver, GivesTheSameBitsOnAnyThreadsAndExecutor) {
  Regression data = random_regression(5, 30'000, 6, 3);
  for (const MatrixView& x : {data.dense(), data.sparse()}) {
    SolverOptions options = GetParam();
    options.max_iterations = 3;
    options.runtime = {1, ExecutorKind::serial};
    const AnyFit serial = fit_any(data, x, {}, options);
    for (const RuntimeOptions& runtime :
         {RuntimeOptions{2, ExecutorKind::tbb}, {3, ExecutorKind::openmp}}) {
      options.runtime = runtime;
      EXPECT_EQ(fit_any(data, x, {}, options).coefficients, serial.coefficients);
    }
  }
}

TEST_P(EverySolver, HonoursWarmStartsLimitsAndCallbacks) {
  const Regression data = random_regression(6, 300, 5, 2);
  const AnyFit cold = fit_any(data, data.dense(), {}, GetParam());
  ASSERT_EQ(std::ssize(cold.summary.trace), cold.summary.iterations + 1);
  const AnyFit warm = fit_any(data, data.dense(), {.start = cold.coefficients}, GetParam());
  EXPECT_NEAR(warm.summary.trace[0].objective, cold.summary.objective, 1e-9);
  const Coefficients saturated{std::vector(5, 2000.0), {-900}};
  EXPECT_NEAR(fit_any(data, data.dense(), {.start = saturated}, GetParam()).summary.objective,
              cold.summary.objective, 1e-4);

  const auto stop_with = [&](const auto& change) {
    SolverOptions options = GetParam();
    change(options);
    return fit_any(data, data.dense(), {}, options).summary;
  };
  const Summary limited = stop_with([](SolverOptions& options) { options.max_iterations = 1; });
  EXPECT_EQ(limited.stop, Stop::iteration_limit);
  EXPECT_EQ(limited.iterations, 1);
  EXPECT_GT(limited.gap, 0.01 * (limited.objective - cold.summary.objective));
  EXPECT_EQ(stop_with([](SolverOptions& options) { options.time_limit = 1e-9; }).stop,
            Stop::time_limit);
  const Summary called = stop_with([](SolverOptions& options) {
    options.on_iteration = [](const Iteration& state) { return state.iteration < 1; };
  });
  EXPECT_EQ(called.stop, Stop::cancelled);
  EXPECT_EQ(called.iterations, 1);
  bool started = false;
  const Summary polled = stop_with([&](SolverOptions& options) {
    options.on_iteration = [&](const Iteration& /*state*/) { return started = true; };
    options.runtime.should_stop = [&] { return started; };
  });
  EXPECT_EQ(polled.stop, Stop::cancelled);
}

TEST_P(EverySolver, MaximisesACallersObjective) {
  // A Gaussian's log-likelihood in its mean and log deviation, on the numbers 0 to 99.
  const RowSum gaussian{
      100, [](Index first, Index end, std::span<const double> at, std::span<double> gradient) {
        double value = 0;
        for (Index row = first; row < end; ++row) {
          const double z = (static_cast<double>(row) - at[0]) / std::exp(at[1]);
          value -= z * z / 2 + at[1];
          gradient[0] += z / std::exp(at[1]);
          gradient[1] += z * z - 1;
        }
        return value;
      }};
  const auto rosenbrock = [](std::span<const double> at, std::span<double> gradient) {
    const double valley = at[1] - at[0] * at[0];
    gradient[0] = 400 * at[0] * valley + 2 * (1 - at[0]);
    gradient[1] = -200 * valley;
    return -100 * valley * valley - (1 - at[0]) * (1 - at[0]);
  };
  const std::vector<double> start = {-1.2, 1};
  if (GetParam().solver == Solver::irls) {
    EXPECT_THAT([&] { maximize(gaussian, start, GetParam()); },
                ThrowsMessage<OptionError>(HasSubstr("newton")));
    return;
  }
  const Maximum fitted = maximize(gaussian, start, GetParam());
  EXPECT_TRUE(fitted.summary.converged()) << fitted.summary.reason;
  EXPECT_NEAR(fitted.value, -50 - 50 * std::log(9999.0 / 12), 4e-4);
  if (GetParam().solver == Solver::stochastic) {
    EXPECT_THROW(maximize(rosenbrock, start, GetParam()), OptionError);
    return;
  }
  const Maximum top = maximize(rosenbrock, start, GetParam());
  EXPECT_TRUE(top.summary.converged()) << top.summary.reason;
  EXPECT_THAT(top.point, ::testing::Each(::testing::DoubleNear(1, 1e-6)));
}

TEST(Maximize, DoesNotCallASaddleOrAnEndlessSlopeAMaximum) {
  const auto saddle = [](std::span<const double> at, std::span<double> gradient) {
    gradient[0] = 2 * at[0];
    gradient[1] = -2 * at[1];
    return 1 + at[0] * at[0] - at[1] * at[1];
  };
  const auto slope = [](std::span<const double> at, std::span<double> gradient) {
    gradient[0] = 1;
    return at[0];
  };
  for (const Solver solver : {Solver::newton, Solver::lbfgs, Solver::gradient}) {
    EXPECT_FALSE(maximize(saddle, std::vector{0.0, 1.0}, {solver}).summary.converged());
    EXPECT_FALSE(maximize(slope, std::vector{0.0}, {.solver = solver, .max_iterations = 50})
                     .summary.converged());
  }
}

const std::vector<double> kLineX = {0, 1, 2, 3};
const std::vector<double> kLineY = {1, 3, 5, 8};

// The ascent gradient is (17 - 4 b - 6 w, 37 - 6 b - 14 w): (17, 37), (2.5, 6), then (0.2, 1.05).
TEST(FixedStep, ThreeIterationsMatchTheTextbook) {
  const std::pair<double, double> expected[] = {{0.85, 1.85}, {0.975, 2.15}, {0.985, 2.2025}};
  for (Index count = 1; count <= 3; ++count) {
    const auto [model, summary] = fit_linear(
        kLineX, kLineY, {}, {.solver = Solver::gradient, .max_iterations = count, .step = 0.05});
    EXPECT_NEAR(model.coefficients().intercepts[0], expected[count - 1].first, 1e-14);
    EXPECT_NEAR(model.coefficients().weights[0], expected[count - 1].second, 1e-14);
    EXPECT_EQ(summary.stop, Stop::iteration_limit);
  }
}

// The gradient is (1 - 3 p0 + r, r - w), with r = 4 - 5 p1, p0 = s(b) and p1 = s(b + w).
TEST(FixedStep, LogisticIterationsMatchTheTextbook) {
  const std::vector<double> x = {0, 0, 0, 1, 1, 1, 1, 1};
  const std::vector<double> y = {1, 0, 0, 1, 1, 1, 1, 0};
  double b = 0;
  double w = 0;
  for (Index count = 1; count <= 3; ++count) {
    const double r = 4 - 5 / (1 + std::exp(-b - w));
    b += 0.1 * (1 - 3 / (1 + std::exp(-b)) + r);
    w += 0.1 * (r - w);
    const Coefficients found =
        fit_logistic(x, y, {}, {.solver = Solver::gradient, .max_iterations = count, .step = 0.1})
            .model.coefficients();
    EXPECT_NEAR(found.intercepts[0], b, 1e-14);
    EXPECT_NEAR(found.weights[0], w, 1e-14);
  }
  for (const double step : {5.0, 100.0, 1e6}) {
    EXPECT_EQ(fit_logistic(x, y, {.prior = NoPrior{}}, {.solver = Solver::gradient, .step = step})
                  .summary.stop,
              Stop::diverged);
  }
}

TEST(FixedStep, SettlesOrDivergesAndSaysWhich) {
  for (const Solver solver : {Solver::gradient, Solver::momentum, Solver::stochastic}) {
    const auto fit = [&](double step, std::optional<double> min_change, bool random) {
      return fit_linear(
          kLineX, kLineY, {},
          {.solver = solver, .step = step, .min_change = min_change, .random_start = random});
    };
    EXPECT_TRUE(fit(0.05, {}, false).summary.converged());
    EXPECT_NEAR(fit(0.05, 1e-10, true).model.coefficients().weights[0], 2.3, 1e-7);
    EXPECT_EQ(fit(0.001, 0.01, false).summary.stop, Stop::small_change);
    const Summary diverged = fit(2, {}, false).summary;
    EXPECT_EQ(diverged.stop, Stop::diverged);
    // The Hessian's largest eigenvalue is 9 + sqrt(61).
    EXPECT_THAT(diverged.reason, HasSubstr("try 0.06"));
  }
  EXPECT_THROW(fit_linear(kLineX, kLineY, {}, {.solver = Solver::newton, .step = 0.1}),
               OptionError);
}

TEST(Stochastic, SchedulesApproachTheOptimumOnSortedRowsAndFollowTheSeed) {
  Regression data = random_regression(7, 4000, 5, 2);
  Regression sorted = data;
  for (Index row = 0, next[] = {0, std::count(data.y.begin(), data.y.end(), 0)}; row < data.rows;
       ++row) {
    const Index place = next[static_cast<int>(data.y[row])]++;
    std::copy_n(&data.x[row * 5], 5, &sorted.x[place * 5]);
    sorted.y[place] = data.y[row];
  }
  const double optimum = Reference{data, 0, 1}.optimum();
  for (const Schedule schedule : {Schedule::constant, Schedule::inverse_sqrt, Schedule::inverse}) {
    SolverOptions options{
        .solver = Solver::stochastic, .max_iterations = 300, .schedule = schedule};
    const AnyFit fit = fit_any(data, data.dense(), {}, options);
    EXPECT_LT(fit.summary.objective, optimum * 1.002);
    if (schedule != Schedule::constant) {
      EXPECT_LT(fit_any(sorted, sorted.sparse(), {}, options).summary.objective, optimum * 1.01);
    }
    options.seed = 1;
    EXPECT_NE(fit_any(data, data.dense(), {}, options).coefficients, fit.coefficients);
  }
}

}  // namespace
}  // namespace ogive::testing
