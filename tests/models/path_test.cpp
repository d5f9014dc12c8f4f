// Paths and cross-validation, against separate fits.
#include <gmock/gmock.h>
#include <ogive/errors.h>
#include <ogive/path.h>

#include "engine/models/folds.h"
#include "tests/support/regressions.h"

namespace ogive::testing {
namespace {

template <class Model>
void expect_optima(const Path<Model>& path, const Regression& data, double l1_ratio) {
  for (std::size_t at = 0; at < path.fits.size(); at += 7) {
    const Reference reference{data, l1_ratio / path.c_values[at],
                              (1 - l1_ratio) / path.c_values[at]};
    const double optimum = reference.optimum();
    EXPECT_TRUE(path.fits[at].summary.converged());
    EXPECT_NEAR(reference.value(path.fits[at].model.coefficients()), optimum, 1e-6 * optimum) << at;
    EXPECT_NEAR(path.fits[at].summary.objective, optimum, 1e-6 * optimum) << at;
  }
  const auto moved = [&](std::size_t at) {
    const auto& weights = path.fits[at].model.coefficients().weights;
    return std::any_of(weights.begin(), weights.end(), [](double weight) { return weight != 0; });
  };
  EXPECT_EQ(moved(0), l1_ratio == 0);
  EXPECT_TRUE(moved(1));
}

TEST(Path, EachFitIsItsOwnOptimumAndTheFirstWeightEntersAtOnce) {
  for (const double l1_ratio : {0.0, 0.5, 1.0}) {
    const FitOptions options{.prior = ElasticNetPrior{1, l1_ratio}};
    Regression classes = random_regression(1, 300, 6, 3);
    expect_optima(logistic_path(classes.dense(), classes.targets(), options), classes, l1_ratio);
    Regression lines = random_regression(2, 300, 6, 0, 2);
    expect_optima(linear_path(lines.dense(), lines.targets(), options), lines, l1_ratio);
    expect_optima(linear_path(lines.sparse(), lines.targets(), options), lines, l1_ratio);
  }
}

TEST(CrossValidation, LossesAreThoseOfSeparateFits) {
  const std::vector<double> c_values = {10, 1e-4, 0.1};
  for (const Index classes : {0, 2, 3}) {
    const Regression data = random_regression(3, 240, 4, classes);
    std::vector<Index> assignment;
    for (Index row = 0; row < data.rows; ++row) assignment.push_back(row % 3);
    const auto check = [&](const auto& result) {
      for (std::size_t at = 0; at < c_values.size(); ++at) {
        double loss = 0;
        for (Index fold = 0; fold < 3; ++fold) {
          Reference held_out{data};
          std::vector<double> training;
          for (const Index own : assignment) {
            held_out.row_weights.push_back(own == fold ? 1 : 0);
            training.push_back(own == fold ? 0 : 1);
          }
          loss += held_out.value(
              fit_any(data, data.dense(),
                      {.prior = GaussianPrior{std::sqrt(c_values[at])}, .row_weights = training})
                  .coefficients);
        }
        EXPECT_NEAR(result.losses[at], loss / 240 * (classes == 0 ? 2 : 1), 1e-8);
        EXPECT_GE(result.losses[at], result.losses[result.best]);
      }
      EXPECT_NEAR(result.fit.summary.objective,
                  (Reference{data, 0, 1 / c_values[result.best]}.optimum()), 1e-8);
    };
    if (classes == 0) {
      check(cross_validate_linear(data.dense(), data.targets(), {}, {c_values},
                                  {.assignment = assignment}));
    } else {
      check(cross_validate_logistic(data.dense(), data.targets(), {}, {c_values},
                                    {.assignment = assignment}));
    }
  }
}

TEST(CrossValidation, FoldsAreStratifiedAndSeeded) {
  std::vector<double> labels(51, 0);
  std::fill_n(labels.begin(), 10, 1);
  labels[50] = 2;
  const RowData rows{labels, labels};
  const auto folds = held_out_rows(rows, true, {5}, 1);
  ASSERT_EQ(folds.size(), 5);
  for (const auto& fold : folds) {
    EXPECT_EQ(fold.size(), 10);
    EXPECT_EQ(std::count_if(fold.begin(), fold.end(), [](Index row) { return row < 10; }), 2);
  }
  EXPECT_EQ(folds, held_out_rows(rows, true, {5}, 1));
  EXPECT_NE(folds, held_out_rows(rows, true, {5}, 2));
  EXPECT_THROW(held_out_rows(rows, true, {51}, 1), OptionError);
  EXPECT_THROW(held_out_rows(rows, true, {.assignment = labels}, 1), InputError);
}

}  // namespace
}  // namespace ogive::testing
