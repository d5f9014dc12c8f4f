#include <numeric>

#include "tests/bayes/samples.h"

namespace ogive::samples {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::vector kGaussianModels = {BayesOptions{}, kQuadratic, kLinear, kDiagonal,
                                     kSharedDiagonal};

// Unit variances and means of 1 and 5, so the log-odds at 2.5 are -2.
const Rows kTwoPairs{1, {0, 2, 4, 6}, {0, 0, 1, 1}};
const Vector kAtTwoAndAHalf = {1 / (1 + std::exp(-2.0)), 1 / (1 + std::exp(2.0))};

// The textbook formulas in long double, on the columns that `point` shows, by elimination.
Vector reference(const Rows& rows, const BayesOptions& options, const Vector& point,
                 Index classes) {
  using Wide = std::vector<long double>;
  const Index d = rows.columns;
  std::vector<Wide> means(classes, Wide(d)), scatters(classes, Wide(d * d));
  Wide counts(classes);
  for (const double label : rows.y) ++counts[static_cast<Index>(label)];
  for (Index at = 0; at < std::ssize(rows.x); ++at) {
    const auto k = static_cast<Index>(rows.y[at / d]);
    means[k][at % d] += rows.x[at] / counts[k];
  }
  for (Index at = 0; at < rows.count() * d * d; ++at) {
    const Index row = at / (d * d), i = at / d % d, j = at % d;
    const auto k = static_cast<Index>(rows.y[row]);
    if (i != j && options.covariance == Covariance::diagonal) continue;
    scatters[options.shared ? 0 : k][i * d + j] += (rows.x[row * d + i] - means[k][i]) *
                                                   (rows.x[row * d + j] - means[k][j]) /
                                                   (options.shared ? rows.count() : counts[k]);
  }
  Wide joint = counts;
  for (Index k = 0; k < classes; ++k) {
    Wide matrix = scatters[options.shared ? 0 : k], mean = means[k];
    for (Index i = 0; i < d; ++i) {
      if (std::isnan(point[i])) continue;
      const long double variance = matrix[i * d + i], gap = point[i] - mean[i];
      joint[k] *= std::exp(-gap * gap / variance / 2) / std::sqrt(variance);
      for (Index j = i + 1; j < d; ++j) {
        mean[j] += matrix[j * d + i] / variance * gap;
        for (Index m = i + 1; m < d; ++m)
          matrix[j * d + m] -= matrix[j * d + i] * matrix[i * d + m] / variance;
      }
    }
  }
  Vector result;
  for (const long double value : joint)
    result.push_back(
        static_cast<double>(value / std::accumulate(joint.begin(), joint.end(), 0.0L)));
  return result;
}

TEST(GaussianBayes, MatchesTheTextbookWithAndWithoutMissingValues) {
  const Rows rows = correlated_rows(300, 7, 3);
  const Rows points = with_gaps(correlated_rows(40, 7, 3, 2), 0.15);
  for (BayesOptions options : {kQuadratic, kLinear, kDiagonal, kSharedDiagonal}) {
    options.variance_floor = 0;
    const BayesModel model = rows.fit(options);
    Vector expected;
    for (Index row = 0; row < points.count(); ++row) {
      const Vector point = points.part(row, row + 1).x;
      const Vector one = reference(rows, options, point, 3);
      EXPECT_THAT(probabilities(model, point), near(one));
      expected.insert(expected.end(), one.begin(), one.end());
    }
    EXPECT_THAT(probabilities(model, points.view()), near(expected));
  }
}

TEST(GaussianBayes, MatchesTheTextbookOnWideRows) {
  const Rows rows = correlated_rows(300, 100, 2);
  const Vector point = correlated_rows(1, 100, 1, 2).x;
  const Vector expected = reference(rows, kLinear, point, 2);
  const OwnedMatrix sparse = rows.sparse();
  for (const MatrixView& x : {rows.view(), sparse.view()}) {
    const BayesModel model = fit_bayes(x, rows.y, kLinear, Vector(300, 2)).model;
    EXPECT_NEAR(probabilities(model, point)[1] / expected[1], 1, 1e-10);
  }
}

TEST(GaussianBayes, IgnoresScaleAndOffset) {
  for (const BayesOptions& options : kGaussianModels) {
    for (const auto& [scale, offset] : {std::pair{1.0, 0.0}, {1e-8, 0}, {1e120, 0}, {1, 4e9}}) {
      Rows rows = kTwoPairs;
      for (double& value : rows.x) value = value * scale + offset;
      EXPECT_THAT(probabilities(rows.fit(options), Vector{2.5 * scale + offset}),
                  near(kAtTwoAndAHalf, 2e-9));
    }
  }
}

TEST(GaussianBayes, KeepsManyRowsAccurateAtALargeOffset) {
  const Rows rows = correlated_rows(50'000, 3, 2);
  Rows moved = rows;
  for (double& value : moved.x) value += 4e9;
  for (const BayesOptions& options : {kQuadratic, kDiagonal}) {
    EXPECT_THAT(moved.fit(options).parameters(Distribution::gaussian).variances,
                near(rows.fit(options).parameters(Distribution::gaussian).variances, 1e-7));
  }
}

TEST(GaussianBayes, OneColumnNeverSetsAnothersFloor) {
  const Rows rows{2, {0, -1e9, 2, 1e9, 4, -1e9, 6, 1e9}, kTwoPairs.y};
  EXPECT_THAT(probabilities(rows.fit(kDiagonal), Vector{2.5, 3e8}), near(kAtTwoAndAHalf, 2e-9));
}

TEST(GaussianBayes, LearnsTheSameOneRowAtATimeOrInHalves) {
  for (BayesOptions options : kGaussianModels) {
    options.classes = {0, 1};
    BayesModel model = kTwoPairs.part(0, 1).fit(options);
    EXPECT_THAT(probabilities(model, Vector{0}), ElementsAre(1, 0));
    for (Index row = 1; row < 4; ++row) {
      const Rows next = kTwoPairs.part(row, row + 1);
      model = model.updated(next.view(), next.y);
    }
    EXPECT_THAT(probabilities(model, Vector{2.5}), near(kAtTwoAndAHalf, 2e-9));
    options.classes = {1};
    const BayesModel second = kTwoPairs.part(2, 4).fit(options);
    options.classes = {0};
    EXPECT_THAT(probabilities(second.merged(kTwoPairs.part(0, 2).fit(options)), Vector{2.5}),
                near(kAtTwoAndAHalf, 2e-9));
  }
}

TEST(GaussianBayes, SurvivesAConstantColumnAndAClassOfOneRow) {
  const Rows rows{
      3, {5, 1, 7, 5, 2, 7, 5, 4, 7, 1, 3, 7, 2, 1, 7, 4, 6, 7, 9, 9, 7}, {0, 0, 0, 1, 1, 1, 2}};
  for (BayesOptions options : kGaussianModels) {
    options.variance_floor = 0;
    const BayesModel model = rows.fit(options);
    EXPECT_THAT(model.predict(rows.part(6, 7).view()), ElementsAre(2));
    for (const Vector& point : {Vector{5, 2, 7}, {3, 3, 8}, {-1e6, 1e6, 0}}) {
      const Vector p = probabilities(model, point);
      EXPECT_NEAR(p[0] + p[1] + p[2], 1, 1e-14);
    }
  }
}

TEST(GaussianBayes, LeavesOutARepeatedColumnAndSaysSo) {
  const Rows rows = correlated_rows(200, 2, 2);
  Rows repeated{3, {}, rows.y};
  for (Index row = 0; row < 200; ++row) {
    repeated.x.insert(repeated.x.end(), {rows.x[2 * row], rows.x[2 * row], rows.x[2 * row + 1]});
  }
  for (const BayesOptions& options : {kQuadratic, kLinear}) {
    const BayesModel model = repeated.fit(options);
    EXPECT_THAT(probabilities(model, repeated.view()),
                near(probabilities(rows.fit(options), rows.view())));
    ASSERT_EQ(model.notes().size(), 1);
    EXPECT_THAT(model.notes()[0].columns, ElementsAre(1));
  }
}

TEST(GaussianBayes, ShrinksWhereRowsAreFewerThanColumns) {
  const auto draw = [](Random& random, double k, Index, double) { return k + gaussian(random); };
  const Rows test = draw_rows(500, 40, 2, draw, 2);
  for (const BayesOptions& options : {kQuadratic, kLinear}) {
    const BayesModel model = draw_rows(24, 40, 2, draw).fit(options);
    ASSERT_EQ(model.notes().size(), 1);
    EXPECT_THAT(model.notes()[0].text, HasSubstr("shrunk"));
    const Vector predicted = model.predict(test.view());
    EXPECT_GT(std::inner_product(predicted.begin(), predicted.end(), test.y.begin(), 0, std::plus(),
                                 std::equal_to()),
              475);
  }
}

TEST(GaussianBayes, LeavesAMissingCellOutOfItsColumnAlone) {
  const Rows rows{2, {0, 1, 2, kNan, kNan, 5, 4, 0, 6, 4, kNan, kNan}, {0, 0, 0, 1, 1, 1}};
  for (const BayesOptions& options : {kQuadratic, kDiagonal}) {
    EXPECT_THAT(rows.fit(options).parameters(Distribution::gaussian).means, near({1, 3, 5, 2}));
  }
  EXPECT_THAT(probabilities(rows.fit(kDiagonal), Vector{2.5, kNan}), near(kAtTwoAndAHalf, 2e-9));
  // Correlations are not weakened by the gaps.
  const Rows many = correlated_rows(100'000, 3, 2);
  EXPECT_THAT(with_gaps(many, 0.3).fit(kLinear).parameters(Distribution::gaussian).covariances,
              near(many.fit(kLinear).parameters(Distribution::gaussian).covariances, 0.02));
}

TEST(GaussianBayes, ShrinksTowardsEachTarget) {
  // Each class's covariance is (1 1; 1 5).
  const Rows rows{
      2, {1, 3, 1, -1, -1, 1, -1, -3, 6, 3, 6, -1, 4, 1, 4, -3}, {0, 0, 0, 0, 1, 1, 1, 1}};
  const auto covariance = [&](ShrinkTarget target, double amount, double prior_rows) {
    BayesOptions options = kLinear;
    options.shrink_target = target, options.shrinkage = amount, options.prior_rows = prior_rows;
    return rows.fit(options).parameters(Distribution::gaussian).covariances;
  };
  EXPECT_THAT(covariance(ShrinkTarget::diagonal, 0.5, 0), near({1, 0.5, 0.5, 5}));
  EXPECT_THAT(covariance(ShrinkTarget::spherical, 0.5, 0), near({2, 0.5, 0.5, 4}));
  EXPECT_THAT(covariance(ShrinkTarget::identity, 0.5, 0), near({1, 0.5, 0.5, 3}));
  EXPECT_THAT(covariance(ShrinkTarget::diagonal, 0, 2), near({1, 0.8, 0.8, 5}));

  // The inverse covariance times the means' difference, (5, 0), is along (5, -1).
  const Axes axes = rows.fit(kLinear).discriminant_axes();
  EXPECT_THAT(axes.centre, near({2.5, 0}));
  EXPECT_THAT(axes.variances, near({125.0 / 16, 0}));
  EXPECT_THAT((Vector{axes.directions[0], axes.directions[2]}),
              near({5 / std::sqrt(20), -1 / std::sqrt(20)}));
  EXPECT_THAT(rows.fit(kQuadratic).principal_axes(1).variances,
              near({3 + std::sqrt(5), 3 - std::sqrt(5)}));
}

TEST(GaussianBayes, ApproachesTheBayesError) {
  // Means 2 apart at unit variance: the least possible error is Phi(-1).
  const auto draw = [](Random& random, double k, Index, double) { return k + gaussian(random); };
  const Rows train = draw_rows(20'000, 4, 2, draw), test = draw_rows(100'000, 4, 2, draw, 2);
  for (const BayesOptions& options : kGaussianModels) {
    const Vector predicted = train.fit(options).predict(test.view());
    const double errors = std::inner_product(predicted.begin(), predicted.end(), test.y.begin(), 0,
                                             std::plus(), std::not_equal_to());
    EXPECT_NEAR(errors / 100'000, std::erfc(1 / std::numbers::sqrt2) / 2, 0.004);
  }
}

}  // namespace
}  // namespace ogive::samples
