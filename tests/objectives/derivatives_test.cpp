// Gradients and every form of the Hessian, against differences and against each other.
#include <gtest/gtest.h>

#include <numeric>

#include "engine/models/regression_setup.h"
#include "engine/objectives/triangular_factor.h"
#include "engine/runtime/vector_algebra.h"
#include "kernels/gram.h"
#include "tests/support/regressions.h"

namespace ogive::testing {
namespace {

Vector random_vector(Random& random, Index size, double scale = 1) {
  Vector values(size);
  for (double& value : values) value = scale * normal(random);
  return values;
}

void expect_near(const VectorAlgebra& algebra, ConstSpan found, ConstSpan expected,
                 double tolerance) {
  EXPECT_LE(largest_magnitude(algebra.sum({{1, found}, {-1, expected}})),
            tolerance * largest_magnitude(expected));
}

void check_derivatives(const Objective& objective, Random& random) {
  const VectorAlgebra algebra(objective.executor());
  const Index size = objective.traits().size;
  Vector x = random_vector(random, size, 0.2);
  Vector direction = random_vector(random, size);
  objective.normalise(x);
  objective.normalise(direction);
  const Point point = objective.evaluate(x, Detail::none);
  constexpr double kStep = 1e-6;
  const Point ahead = objective.evaluate(algebra.sum({{1, x}, {kStep, direction}}), Detail::none);
  const Point behind = objective.evaluate(algebra.sum({{1, x}, {-kStep, direction}}), Detail::none);
  const double slope = algebra.dot(point.gradient, direction);
  EXPECT_NEAR((ahead.value - behind.value) / (2 * kStep), slope, 1e-6 * (std::abs(slope) + 1));
  const Vector product = objective.hessian_times(point, direction);
  expect_near(algebra,
              algebra.sum({{0.5 / kStep, ahead.gradient}, {-0.5 / kStep, behind.gradient}}),
              product, 1e-7);

  std::vector<Index> some;
  for (Index at = 0; at < size; at += 1 + random.below(3)) some.push_back(at);
  const Vector entries = objective.hessian_among(point, some);
  const Vector diagonal = objective.hessian_diagonal(point);
  for (std::size_t a = 0; a < some.size(); ++a) {
    Vector unit(size);
    unit[some[a]] = 1;
    const Vector column = objective.hessian_times(point, unit);
    EXPECT_NEAR(diagonal[some[a]], column[some[a]], 2e-3 * column[some[a]]);
    for (std::size_t b = 0; b < some.size(); ++b)
      EXPECT_NEAR(entries[a * some.size() + b], column[some[b]], 1e-9);
  }
  for (const Detail detail : {Detail::diagonal, Detail::sampled, Detail::exact, Detail::qr}) {
    const Point detailed = objective.evaluate(x, detail);
    expect_near(algebra, detailed.gradient, point.gradient, 1e-12);
    if (detail < Detail::exact) continue;
    expect_near(algebra, detailed.curvature->solve(product), direction, 1e-9);
    EXPECT_NEAR(detailed.curvature->energy(direction) / algebra.dot(direction, product), 1, 1e-10);
  }
}

TEST(Derivatives, MatchDifferencesInEveryFormOfRegression) {
  Random random(1);
  const Executor executor;
  for (const Index classes : {0, 2, 5}) {
    for (int form = 0; form < 16; ++form) {
      SCOPED_TRACE(::testing::Message() << classes << " classes, form " << form);
      Regression data = random_regression(form, 300, 9, classes, classes == 0 ? 1 + form % 3 : 1);
      const Vector offsets = random_vector(random, data.rows * data.outputs);
      Vector weights(data.rows);
      for (double& weight : weights) weight = static_cast<double>(random.below(3));
      Vector shares(data.rows * classes, 0.1);
      for (Index row = 0; row < data.rows && classes > 0; ++row) {
        shares[row * classes + static_cast<Index>(data.y[row])] =
            1.1 - 0.1 * static_cast<double>(classes);
      }
      FitOptions options{.prior = GaussianPrior{0.7},
                         .fractional_labels = classes > 0 && (form & 2) != 0};
      if ((form & 4) != 0) {
        options.row_weights = weights;
        options.offsets = MatrixView::row_major(offsets.data(), data.rows, data.outputs);
        options.balance_classes = classes > 0;
      }
      if ((form & 8) != 0 && classes > 0) options.reference_class = 1;
      const RowData rows{(form & 1) != 0 ? data.sparse() : data.dense(),
                         options.fractional_labels
                             ? MatrixView::row_major(shares.data(), data.rows, classes)
                             : data.targets(),
                         options.row_weights, options.offsets};
      const SolverOptions solver;
      const RegressionSetup setup(
          classes > 0 ? RegressionSetup::Kind::logistic : RegressionSetup::Kind::linear,
          Dataset(rows, executor), options, solver, NoPrior{});
      check_derivatives(setup.objective({.l2 = 2}, setup.problem().data), random);
    }
  }
}

TEST(SampledHessian, KeepsALevelThatThreeRowsHave) {
  Regression data = random_regression(2, 200'000, 6, 2);
  for (Index row = 0; row < data.rows; ++row) data.x[row * 6] = row % 70'001 == 17 ? 1 : 0;
  const Executor executor;
  const FitOptions options{.prior = NoPrior{}};
  const SolverOptions solver;
  const RegressionSetup setup(RegressionSetup::Kind::logistic,
                              Dataset({data.dense(), data.y}, executor), options, solver,
                              NoPrior{});
  const auto objective = setup.objective({}, setup.problem().data);
  const Point point = objective.evaluate(Vector(7), Detail::sampled);
  ASSERT_GT(point.curvature->trust.slack, 1);
  for (Index at = 0; at < 7; ++at) {
    Vector unit(7);
    unit[at] = 1;
    EXPECT_NEAR(point.curvature->energy(unit) / objective.hessian_times(point, unit)[at], 1, 0.15)
        << at;
  }
}

TEST(TriangularFactor, SolvesAndNamesTheLaterOfDependentTerms) {
  Random random(3);
  const Executor executor;
  for (const Index size : {4, 70, 450}) {
    const Index rows = size + 20;
    Vector columns = random_vector(random, size * rows);
    for (Index row = 0; row < rows; ++row)
      columns[2 * rows + row] = 3 * columns[row] - columns[rows + row];
    const Index stride = kernels::gram_stride(size);
    Vector gram(stride * stride);
    Vector expected = random_vector(random, size);
    expected[2] = 0;
    Vector right(size);
    for (Index a = 0; a < size; ++a) {
      for (Index b = 0; b < size; ++b) {
        gram[a * stride + b] = std::inner_product(&columns[a * rows], &columns[a * rows] + rows,
                                                  &columns[b * rows], 0.0);
        right[a] += gram[a * stride + b] * expected[b];
      }
    }
    Vector root(size * size);
    fold_rows(root, size, columns.data(), rows, rows);
    for (const auto& factor : {TriangularFactor::cholesky(gram, size, executor),
                               TriangularFactor::from_root(root, size)}) {
      EXPECT_EQ(factor.dependent(), std::vector<Index>{2});
      Vector solution = right;
      EXPECT_TRUE(factor.solve(solution, 0));
      expect_near(VectorAlgebra(executor), solution, expected, 1e-9);
      const Vector null = factor.null_direction(2);
      EXPECT_NEAR(null[0] / null[2], -3, 1e-9);
      solution = right;
      solution[2] += 1;
      EXPECT_FALSE(factor.solve(solution, 0));
    }
  }
}

}  // namespace
}  // namespace ogive::testing
