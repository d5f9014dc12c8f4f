// Small inputs on which regressions go wrong, with results worked out by hand, and invariances.
#include <gmock/gmock.h>
#include <ogive/errors.h>
#include <ogive/inference.h>

#include "tests/support/regressions.h"

namespace ogive::testing {
namespace {

using Numbers = std::vector<double>;
using ::testing::DoubleNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;
using ::testing::ThrowsMessage;

// One of three rows is positive where x is 0, and four of five where it is 1.
const Numbers kX = {0, 0, 0, 1, 1, 1, 1, 1};
const Numbers kY = {1, 0, 0, 1, 1, 1, 1, 0};
const FitOptions kNoPrior{.prior = NoPrior{}};

void expect_line(const Coefficients& found, double intercept, double slope) {
  EXPECT_NEAR(found.intercepts[0], intercept, 1e-9);
  EXPECT_NEAR(found.weights[0], slope, 1e-9);
}

void expect_same(const Coefficients& found, const Coefficients& expected, double tolerance = 1e-8) {
  EXPECT_THAT(found.weights, Pointwise(DoubleNear(tolerance), expected.weights));
  EXPECT_THAT(found.intercepts, Pointwise(DoubleNear(tolerance), expected.intercepts));
}

void expect_fixture_probabilities(const MatrixView& x, const MatrixView& y, double tolerance) {
  const auto [model, summary] = fit_logistic(x, y, kNoPrior);
  EXPECT_TRUE(summary.converged()) << summary.reason;
  Numbers probabilities(2 * x.rows);
  model.write_probabilities(x, {probabilities.data(), 2, 1});
  EXPECT_NEAR(probabilities[1], 1.0 / 3, tolerance);
  EXPECT_NEAR(probabilities.back(), 0.8, tolerance);
}

TEST(Logistic, UnitsOffsetsAndRedundantColumnsChangeNoProbability) {
  const std::pair<double, double> maps[] = {{1, 0}, {1e6, 0}, {1e-8, 0}, {1e120, 0}, {1, 1e6}};
  for (const auto& [scale, offset] : maps) {
    for (const int extra : {0, 1, 2}) {
      Regression data{8, extra == 0 ? 1 : 2};
      for (const double x : kX) {
        data.x.push_back(x * scale + offset);
        if (extra > 0) data.x.push_back(extra == 1 ? data.x.back() : 7);
      }
      if (offset == 0 && extra == 0) data.x[1] = 1e-200;
      expect_fixture_probabilities(data.dense(), kY, 1e-8);
      expect_fixture_probabilities(data.sparse(), kY, 1e-8);
    }
  }
}

TEST(Logistic, AMillionFloatRowsFarFromZero) {
  std::vector<float> x;
  std::vector<std::uint8_t> y;
  for (Index row = 0; row < 1'000'000; ++row) {
    x.push_back(static_cast<float>(kX[row % 8] + 4096));
    y.push_back(static_cast<std::uint8_t>(kY[row % 8]));
  }
  expect_fixture_probabilities(x, y, 1e-8);
}

TEST(Logistic, LabelsWeightsAndFractionsGiveTheSameFit) {
  const double intercept = std::log(0.5);
  const double slope = std::log(8.0);
  const auto fit = fit_logistic(kX, std::vector<int>{5, -1, -1, 5, 5, 5, 5, -1}, kNoPrior);
  expect_line(fit.model.coefficients(), intercept, slope);
  EXPECT_EQ(fit.model.predict(Numbers{0, 1}), (Numbers{-1, 5}));
  const Numbers weights = {1, 2, 4, 1, 0};
  expect_line(fit_logistic(Numbers{0, 0, 1, 1, 9}, Numbers{1, 0, 1, 0, 3},
                           {.prior = NoPrior{}, .row_weights = weights})
                  .model.coefficients(),
              intercept, slope);
  const Numbers counts = {3, 5};
  FitOptions grouped{.prior = NoPrior{}, .row_weights = counts, .fractional_labels = true};
  expect_line(fit_logistic(Numbers{0, 1}, Numbers{1.0 / 3, 0.8}, grouped).model.coefficients(),
              intercept, slope);
  grouped.balance_classes = true;
  expect_line(fit_logistic(Numbers{0, 1}, Numbers{1.0 / 3, 0.8}, grouped).model.coefficients(),
              std::log(0.3), slope);
  expect_line(
      fit_logistic(kX, kY, {.prior = NoPrior{}, .balance_classes = true}).model.coefficients(),
      std::log(0.3), slope);
  expect_line(fit_logistic(kX, kY, {.prior = NoPrior{}, .offsets = kX}).model.coefficients(),
              intercept, slope - 1);
  expect_line(fit_logistic(kX, kY, {.strengths = {0}}).model.coefficients(), intercept, slope);
  expect_line(fit_logistic(kX, kY, {.prior = NoPrior{}, .intercept = false}).model.coefficients(),
              0, std::log(4.0));
  EXPECT_NEAR(
      fit_logistic(MatrixView::row_major(kX.data(), 8, 0), kY).model.coefficients().intercepts[0],
      std::log(5.0 / 3), 1e-9);
}

TEST(Logistic, ErrorsComeWithTheFitOrAfterIt) {
  const FitOptions options{.prior = NoPrior{}, .inference = {StandardErrors::classical}};
  auto later = fit_logistic(kX, kY, kNoPrior);
  EXPECT_EQ(later.summary.inference, nullptr);
  infer(later, kX, kY, options);
  for (const Summary& summary : {later.summary, fit_logistic(kX, kY, options).summary}) {
    EXPECT_THAT(summary.inference->covariance(),
                Pointwise(DoubleNear(1e-9), Numbers{1.5, -1.5, -1.5, 2.75}));
  }
  const Numbers separated = {1, 0, 0, 1, 1, 1, 1, 1};
  EXPECT_EQ(fit_logistic(kX, separated, kNoPrior).summary.diagnosis->separating,
            std::vector<Index>{0});
  expect_line(fit_logistic(kX, separated, {.prior = FirthPrior{}}).model.coefficients(),
              std::log(0.6), std::log(11 / 0.6));
}

TEST(Logistic, BadInputIsNamed) {
  const auto expect_error = [](const Numbers& x, const Numbers& y, const Numbers& weights,
                               const char* text) {
    EXPECT_THAT([&] { fit_logistic(x, y, {.prior = NoPrior{}, .row_weights = weights}); },
                ThrowsMessage<InputError>(HasSubstr(text)));
  };
  expect_error({1, 2}, {1, 1}, {}, "only one class");
  expect_error({}, {}, {}, "no rows");
  expect_error({1, NAN, 3}, {0, 1, 0}, {}, "row 1, column 0 (counted from 0) is NaN");
  expect_error({1, 2, -HUGE_VAL}, {0, 1, 0}, {}, "row 2, column 0 (counted from 0) is infinity");
  expect_error({1, 2, 1e200}, {0, 1, 0}, {}, "beyond the limit");
  expect_error({1e-200, 2e-200, 4e-200}, {0, 1, 0}, {}, "rescale");
  expect_error({1, 2, 3}, {0, NAN, 1}, {}, "label in row 1");
  expect_error({1, 2, 3}, {0, 1, 1}, {1, -1, 1}, "weight of row 1");
  expect_error({1, 2, 3}, {0, 1}, {}, "3 rows");
  EXPECT_THROW(fit_logistic(kX, kY, {.prior = GaussianPrior{0}}), OptionError);
  EXPECT_THROW(fit_logistic(kX, kY, {.strengths = {1, 2}}), OptionError);
  EXPECT_THROW(fit_logistic(kX, kY, {.lower_bounds = {1}, .upper_bounds = {0}}), OptionError);
}

TEST(Logistic, ABadValueIsFoundAmongManyRowsByEverySolver) {
  Regression data = random_regression(1, 50'000, 5, 2);
  data.x[5 * 43'210 + 3] = NAN;
  for (const Solver solver :
       {Solver::automatic, Solver::coordinate, Solver::stochastic, Solver::irls}) {
    EXPECT_THAT(
        [&] { fit_any(data, data.dense(), {.standardize = solver == Solver::irls}, {solver}); },
        ThrowsMessage<InputError>(HasSubstr("row 43210, column 3")));
  }
}

TEST(Logistic, AModelFromGivenWeightsPredicts) {
  const LogisticModel model({{-1, 1.5}, {3}});
  const Numbers points = {3, 2, 3, 0};
  const MatrixView x = MatrixView::row_major(points.data(), 2, 2);
  Numbers scores(2);
  model.write_scores(x, {scores.data()});
  EXPECT_EQ(scores, (Numbers{3, 0}));
  EXPECT_EQ(model.predict(x), (Numbers{1, 0}));
  EXPECT_THAT([&] { std::ignore = model.predict(points); },
              ThrowsMessage<InputError>(HasSubstr("1 columns")));
  const Numbers missing = {1, NAN};
  EXPECT_THROW(std::ignore = model.predict(MatrixView::row_major(missing.data(), 1, 2)),
               InputError);
}

TEST(Logistic, AReferenceClassHasNoWeights) {
  const Numbers x = {0, 0, 0, 0, 1, 1, 1, 1, 1};
  const Numbers y = {0, 1, 2, 2, 0, 0, 0, 1, 2};
  const double log2 = std::log(2.0);
  expect_same(fit_logistic(x, y, kNoPrior).model.coefficients(),
              {{std::log(6.0), log2, 0}, {-log2, -log2, 0}});
  expect_same(fit_logistic(x, y, {.prior = NoPrior{}, .reference_class = 1}).model.coefficients(),
              {{std::log(3.0), 0, -log2}, {0, 0, log2}});
}

TEST(Regression, WeightsAreRepeatsAndStandardizingRemovesUnits) {
  for (const Index classes : {0, 2, 3}) {
    for (const Prior& prior : {Prior(GaussianPrior{0.3}), Prior(ElasticNetPrior{0.1, 0.5})}) {
      Regression data = random_regression(classes, 150, 4, classes);
      Regression repeated = data;
      Numbers weights(150, 1);
      for (Index row = 0; row < 50; ++row, ++repeated.rows) {
        weights[row] = 2;
        repeated.x.insert(repeated.x.end(), &data.x[4 * row], &data.x[4 * row] + 4);
        repeated.y.push_back(data.y[row]);
      }
      for (double& value : repeated.x) value *= 1000;
      Coefficients found =
          fit_any(repeated, repeated.sparse(), {.prior = prior, .standardize = true}).coefficients;
      for (double& weight : found.weights) weight *= 1000;
      expect_same(found, fit_any(data, data.dense(),
                                 {.prior = prior, .standardize = true, .row_weights = weights})
                             .coefficients);
    }
  }
}

TEST(Regression, MoreColumnsThanRows) {
  for (const Index classes : {0, 2, 3}) {
    Regression dense = random_regression(classes, 12, 30, classes);
    Regression sparse = random_regression(classes, 12, 60, classes, 1, 0.03);
    for (Regression* data : {&dense, &sparse}) {
      const Reference reference{*data, 0, 1};
      const AnyFit fit = fit_any(*data, data == &dense ? data->dense() : data->sparse(),
                                 {.prior = GaussianPrior{}});
      EXPECT_NEAR(reference.value(fit.coefficients), reference.optimum(), 1e-9);
      EXPECT_NEAR(reference.value(fit.coefficients), fit.summary.objective, 1e-9);
    }
  }
}

void expect_large_fits_to_agree_with_newton(const Prior& prior) {
  struct Shape {
    Index rows, columns, classes;
    double density;
  };
  for (const Shape shape :
       {Shape{120'000, 9, 2, 0.8}, {9000, 150, 2, 1}, {4000, 60, 12, 1}, {5000, 900, 2, 0.01}}) {
    Regression data = random_regression(shape.columns, shape.rows, shape.columns, shape.classes, 1,
                                        shape.density);
    // A level that only three rows have.
    for (Index row = 0; row < shape.rows; ++row)
      data.x[row * shape.columns] = row % (shape.rows / 3) == 5 ? 1 : 0;
    const MatrixView x = shape.density < 0.1 ? data.sparse() : data.dense();
    const bool smooth = std::holds_alternative<GaussianPrior>(prior);
    const Reference reference{data, smooth ? 0 : 2.0, smooth ? 1.0 / 9 : 0};
    const AnyFit exact =
        fit_any(data, x, {.prior = prior}, {smooth ? Solver::newton : Solver::coordinate, 1e-12});
    const AnyFit fit = fit_any(data, x, {.prior = prior});
    EXPECT_TRUE(fit.summary.converged() && exact.summary.converged()) << shape.columns;
    const double optimum = reference.value(exact.coefficients);
    EXPECT_NEAR(reference.value(fit.coefficients), optimum, std::min(1e-6 * optimum, 0.01))
        << shape.columns;
  }
}

TEST(Regression, LargeSmoothFitsAgreeWithNewton) {
  expect_large_fits_to_agree_with_newton(GaussianPrior{3});
}

TEST(Regression, LargeL1FitsAgreeWithNewton) {
  expect_large_fits_to_agree_with_newton(LaplacePrior{0.5});
}

TEST(Regression, WildRandomProblemsConvergeToTheOptimum) {
  for (Index seed = 0; seed < 150; ++seed) {
    Random random(seed, 1);
    const Index classes = std::array{0, 2, 2, 3}[seed % 4];
    Regression data = random_regression(seed, 30 + random.below(200), 1 + random.below(5), classes);
    for (Index column = 0; column < data.columns; ++column) {
      const double scale = std::pow(10, 8 * random.uniform() - 4);
      const double offset = random.below(3) == 0 ? 1e3 * scale * normal(random) : 0;
      const bool copy = column > 0 && random.below(4) == 0;
      for (Index at = column; at < std::ssize(data.x); at += data.columns) {
        data.x[at] = copy ? 2 * data.x[at - 1] : data.x[at] * scale + offset;
      }
    }
    Reference reference{data, 0, std::pow(10, 6 * random.uniform() - 3)};
    for (Index row = 0; row < data.rows; ++row)
      reference.row_weights.push_back(std::exp(2 * normal(random)));
    const AnyFit fit = fit_any(data, seed % 3 == 0 ? data.sparse() : data.dense(),
                               {.prior = GaussianPrior{1 / std::sqrt(reference.l2)},
                                .row_weights = reference.row_weights});
    EXPECT_TRUE(fit.summary.converged()) << seed << ' ' << fit.summary.reason;
    EXPECT_LE(reference.value(fit.coefficients), reference.optimum() * (1 + 1e-9)) << seed;
  }
}

// Curvature from an earlier point still has the outlier in it, and allows no step in its column.
TEST(Regression, AnOutlierAmongManyRowsDoesNotEndAFitEarly) {
  for (Index seed = 0; seed < 24; ++seed) {
    Regression data = random_regression(seed, 5000, 6, 2 + seed % 2, 1, 1);
    data.x[6 * seed] *= std::pow(10, 4 + seed % 3);
    const Reference reference{data, 0, 1};
    const double optimum =
        reference.value(fit_any(data, data.dense(), {}, {Solver::irls, 1e-13}).coefficients);
    for (const Solver solver : {Solver::automatic, Solver::newton_cg, Solver::coordinate}) {
      const AnyFit fit = fit_any(data, data.dense(), {}, {solver});
      EXPECT_TRUE(fit.summary.converged()) << seed << ' ' << fit.summary.solver;
      EXPECT_NEAR(reference.value(fit.coefficients), optimum, 1e-6 * optimum)
          << seed << ' ' << fit.summary.solver;
    }
  }
}

TEST(Linear, KnownLines) {
  const Numbers x = {0, 1, 2, 3};
  const Numbers y = {1, 3, 5, 8};
  const Numbers weights = {1, 1, 1, 3};
  expect_line(fit_linear(x, y).model.coefficients(), 0.8, 2.3);
  expect_line(fit_linear(x, y, {.row_weights = weights}).model.coefficients(), 0.75, 2.375);
  // The centred sums are 5 of x x and 11.5 of x y; the means are 1.5 and 4.25.
  expect_line(fit_linear(x, y, {.prior = GaussianPrior{}}).model.coefficients(),
              4.25 - 1.5 * 11.5 / 6, 11.5 / 6);
  expect_line(fit_linear(x, y, {.prior = LaplacePrior{}}).model.coefficients(), 4.25 - 1.5 * 2.1,
              2.1);
  expect_line(fit_linear(x, y, {.upper_bounds = {2}}).model.coefficients(), 1.25, 2);
  for (const Numbers& exact : {Numbers{0, 0, 0, 0}, Numbers{0.1, 0.4, 0.7, 1}}) {
    for (const Solver solver :
         {Solver::automatic, Solver::lbfgs, Solver::gradient, Solver::coordinate}) {
      EXPECT_TRUE(fit_linear(x, exact, {}, {solver}).summary.converged());
    }
  }
}

TEST(Linear, DependentColumnsGetTheShortestSolution) {
  const Numbers x = {0, 0, 5, 1, 2, 5, 2, 4, 5, 3, 6, 5};
  const Numbers y = {1, 3, 5, 8};
  expect_same(fit_linear(MatrixView::row_major(x.data(), 4, 3), y).model.coefficients(),
              {{0.46, 0.92, 0}, {0.8}});
  // Two rows that differ by (1, 2, 2), and by 9 in the target.
  const Numbers wide = {1, 0, 0, 2, 2, 2};
  expect_same(
      fit_linear(MatrixView::row_major(wide.data(), 2, 3), Numbers{0, 9}).model.coefficients(),
      {{1, 2, 2}, {-1}});
}

}  // namespace
}  // namespace ogive::testing
