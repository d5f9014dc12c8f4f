#include <gmock/gmock.h>
#include <ogive/errors.h>
#include <ogive/metrics.h>

#include <cmath>

#include "engine/runtime/buffer.h"
#include "engine/runtime/random.h"

namespace ogive {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

ClassificationMetrics score(const Vector& probabilities, Index classes, const MatrixView& labels,
                            const MetricOptions& options = {}) {
  Vector logs;
  for (const double probability : probabilities) logs.push_back(std::log(probability));
  const auto view = MatrixView::row_major(logs.data(), std::ssize(logs) / classes, classes);
  return classification_metrics(view, labels, options);
}

const Vector kTwoClasses = {0.9, 0.1, 0.6, 0.4, 0.6, 0.4, 0.2, 0.8, 0.5, 0.5};
const std::vector<std::int32_t> kLabels = {0, 0, 1, 1, 1};

TEST(ClassificationMetrics, MatchACountByHand) {
  const ClassificationMetrics metrics = score(kTwoClasses, 2, kLabels);
  EXPECT_EQ(metrics.rows, 5);
  EXPECT_DOUBLE_EQ(metrics.accuracy, 0.6);
  EXPECT_DOUBLE_EQ(metrics.nll, -std::log(0.9 * 0.6 * 0.4 * 0.8 * 0.5) / 5);
  EXPECT_DOUBLE_EQ(metrics.auc.value_or(0), 5.5 / 6);
  EXPECT_THAT(metrics.confusion, ElementsAre(2, 0, 2, 1));
}

TEST(ClassificationMetrics, WeightsAndFractionsAreRepeatedRows) {
  const ClassificationMetrics repeated =
      score({0.9, 0.1, 0.9, 0.1, 0.9, 0.1, 0.9, 0.1, 0.3, 0.7}, 2, Vector{0, 0, 0, 1, 1});
  const Vector weights = {3, 1, 1, 0};
  const Vector totals = {4, 1};
  for (const ClassificationMetrics& metrics :
       {score({0.9, 0.1, 0.9, 0.1, 0.3, 0.7, 0.1, 0.9}, 2, Vector{0, 1, 1, 0},
              {.row_weights = weights}),
        score({0.9, 0.1, 0.3, 0.7}, 2, Vector{0.25, 1},
              {.row_weights = totals, .fractional_labels = true})}) {
    EXPECT_DOUBLE_EQ(metrics.accuracy, repeated.accuracy);
    EXPECT_DOUBLE_EQ(metrics.nll, repeated.nll);
    EXPECT_EQ(metrics.auc, repeated.auc);
    EXPECT_EQ(metrics.confusion, repeated.confusion);
  }
}

TEST(ClassificationMetrics, StayFiniteAtProbabilityZero) {
  const ClassificationMetrics metrics = score({1, 0, 0, 1}, 2, Vector{1, 1});
  EXPECT_NEAR(metrics.nll, 1074 * std::log(2) / 2, 1e-9);
  EXPECT_FALSE(metrics.auc);
}

TEST(ClassificationMetrics, AucAveragesTheClassesThatOccur) {
  // Class 0 wins 1.5 of its 2 pairs, class 1 wins both, and class 2 is absent.
  const Vector probabilities = {0.5, 0.2, 0.3, 0.5, 0.3, 0.2, 0.1, 0.8, 0.1};
  EXPECT_DOUBLE_EQ(score(probabilities, 3, Vector{0, 1, 1}).auc.value_or(0), 0.875);
}

TEST(ClassificationMetrics, AucOfManyTiedRowsMatchesAHistogram) {
  for (const Index levels : {1, 7, 3000}) {
    Random random(levels);
    Vector probabilities;
    Vector labels;
    Vector weights;
    std::vector<Vector> histogram(2, Vector(levels));
    for (Index row = 0; row < 100'003; ++row) {
      const Index level = random.below(levels);
      const double probability = static_cast<double>(level + 1) / static_cast<double>(levels + 1);
      probabilities.insert(probabilities.end(), {1 - probability, probability});
      labels.push_back(random.uniform() < probability ? 1 : 0);
      weights.push_back(static_cast<double>(random.below(4)));
      histogram[labels.back() == 1 ? 1 : 0][level] += weights.back();
    }
    double ordered = 0;
    double pairs = 0;
    for (Index inside = 0; inside < levels; ++inside) {
      for (Index outside = 0; outside < levels; ++outside) {
        const double weight = histogram[1][inside] * histogram[0][outside];
        pairs += weight;
        if (inside >= outside) ordered += inside == outside ? weight / 2 : weight;
      }
    }
    const auto with = [&](int threads) {
      return score(probabilities, 2, labels,
                   {.row_weights = weights, .runtime = {.threads = threads}});
    };
    EXPECT_NEAR(with(1).auc.value_or(0), ordered / pairs, 1e-14);
    EXPECT_EQ(with(1), with(3));
  }
}

TEST(ClassificationMetrics, NameTheBadRow) {
  const Vector negative = {1, 1, -1, 1, 1};
  EXPECT_THAT([&] { score(kTwoClasses, 2, kLabels, {.row_weights = negative}); },
              ThrowsMessage<InputError>(HasSubstr("row 2 (counted from 0): the weight")));
  const Vector unknown = {0, 2, 1, 1, 1};
  EXPECT_THAT([&] { score(kTwoClasses, 2, unknown); },
              ThrowsMessage<InputError>(HasSubstr("row 1 (counted from 0): the label")));
  EXPECT_THAT([&] { score(kTwoClasses, 2, unknown, {.fractional_labels = true}); },
              ThrowsMessage<InputError>(
                  HasSubstr("row 1 (counted from 0): the labels are not probabilities")));
}

TEST(RegressionMetrics, MatchACountByHandAtAnyOffset) {
  // The weighted mean is 2, the squares about it add up to 6, and the squared errors to 3.
  const Vector weights = {1, 1, 2};
  for (const double offset : {0.0, 4e12}) {
    const RegressionMetrics metrics =
        regression_metrics(Vector{offset + 1, offset + 2, offset + 2},
                           Vector{offset, offset + 2, offset + 3}, {.row_weights = weights});
    EXPECT_DOUBLE_EQ(metrics.mse, 0.75);
    EXPECT_DOUBLE_EQ(metrics.r2.value_or(0), 0.5);
  }
}

TEST(RegressionMetrics, AConstantTargetHasNoRSquared) {
  const Vector predictions = {1, 0, 2, 0, 4, 0};
  const Vector targets = {1, 0.1, 2, 0.1, 3, 0.1};
  const RegressionMetrics metrics = regression_metrics(
      MatrixView::row_major(predictions.data(), 3, 2), MatrixView::row_major(targets.data(), 3, 2));
  EXPECT_THAT(metrics.target_r2, ElementsAre(0.5, testing::IsNan()));
  EXPECT_DOUBLE_EQ(metrics.mse, (1.0 / 3 + 0.01) / 2);
  EXPECT_FALSE(metrics.r2);
}

}  // namespace
}  // namespace ogive
