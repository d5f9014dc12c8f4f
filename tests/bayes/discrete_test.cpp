#include "tests/bayes/samples.h"

namespace ogive::samples {
namespace {

using testing::ElementsAre;

Vector odds(double first, double second) {
  return {first / (first + second), second / (first + second)};
}

BayesOptions all(Distribution distribution, double smoothing = 1) {
  return {.distributions = {distribution}, .smoothing = {smoothing}};
}

// Manning, Raghavan and Schuetze, "Introduction to Information Retrieval", examples 13.1 and 13.2.
const Rows kDocuments{
    6, {2, 1, 0, 0, 0, 0, 2, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 1}, {0, 0, 0, 1}};
const Vector kDocument = {3, 0, 0, 0, 1, 1};

TEST(NaiveBayes, MultinomialAndBernoulliMatchTheTextbook) {
  EXPECT_THAT(probabilities(kDocuments.fit(all(Distribution::multinomial)), kDocument),
              near(odds(0.75 * std::pow(3.0 / 7, 3) / 14 / 14, 0.25 * std::pow(2.0 / 9, 5))));
  EXPECT_THAT(probabilities(kDocuments.fit({.binarize = 0}), kDocument),
              near(odds(0.75 * 0.8 * 0.2 * 0.2 * std::pow(0.6, 3), 0.25 * std::pow(2.0 / 3, 6))));
}

TEST(NaiveBayes, ALongDocumentDoesNotUnderflow) {
  const Vector document = {60'000, 0, 0, 0, 20'000, 20'000};
  Vector logs(2);
  kDocuments.fit(all(Distribution::multinomial))
      .write_log_probabilities(Rows{6, document}.view(), {logs.data(), 2, 1});
  const double log_odds = std::log(3) + 6e4 * std::log(27.0 / 14) + 4e4 * std::log(9.0 / 28);
  EXPECT_THAT(logs, near({log_odds, 0}, 1e-9));
}

TEST(NaiveBayes, MissingCellsAndNewLevelsAreMarginalised) {
  const Rows rows{2, {0, 1, 0, kNan, 2, 1, 1, 0, kNan, 0}, {0, 0, 0, 1, 1}};
  const BayesModel model =
      rows.fit({.distributions = {Distribution::categorical, Distribution::bernoulli}});
  EXPECT_THAT(probabilities(model, Vector{0, 1}), near(odds(0.6 * 3 / 6 * 3 / 4, 0.4 / 4 / 4)));
  BayesSurprises met;
  EXPECT_THAT(probabilities(model, Vector{kNan, 1}, &met), near(odds(0.6 * 3 / 4, 0.4 / 4)));
  EXPECT_EQ(met.unseen_values, 0);
  EXPECT_THAT(probabilities(model, Vector{7, 0.5}, &met), near({0.6, 0.4}));
  EXPECT_EQ(met.unseen_values, 2);
  const BayesModel wider =
      rows.fit({.distributions = {Distribution::categorical}, .min_levels = {8, 0}});
  EXPECT_THAT(probabilities(wider, Vector{7, kNan}), near(odds(0.6 / 11, 0.4 / 9)));
}

TEST(NaiveBayes, PoissonExponentialAndUniformFollowTheirDensities) {
  const Rows rows{1, {1, 3, 2, 8}, {0, 0, 1, 1}};
  EXPECT_THAT(probabilities(rows.fit(all(Distribution::poisson, 0)), Vector{3}),
              near(odds(8 * std::exp(-2), 125 * std::exp(-5))));
  EXPECT_THAT(probabilities(rows.fit(all(Distribution::exponential, 0)), Vector{3}),
              near(odds(std::exp(-1.5) / 2, std::exp(-0.6) / 5)));
  EXPECT_THAT(rows.fit(all(Distribution::poisson)).parameters(Distribution::poisson).means,
              near({2.5, 4.5}));
  BayesSurprises met;
  EXPECT_THAT(probabilities(rows.fit(all(Distribution::uniform)), Vector{2.5, 1, 9}, &met),
              near({0.75, 0.25, 1, 0, 0.5, 0.5}));
  EXPECT_EQ(met.unseen_values, 1);
}

TEST(NaiveBayes, ProbabilitiesOfZeroAndOneAreExact) {
  const Rows rows{3, {1, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 1}, {0, 0, 1, 1}};
  const Rows points{3, {1, 0, 1, 0, 0, 1, 1, 1, 0, 0, 1, 1, kNan, 0, 1}};
  const BayesModel model = rows.fit({.smoothing = {0}});
  const Vector expected = {0.5, 0.5, 0, 1, 1, 0, 0.5, 0.5, 1.0 / 3, 2.0 / 3};
  BayesSurprises met;
  EXPECT_THAT(probabilities(model, points.view(), &met), near(expected));
  EXPECT_EQ(met.impossible_rows, 1);
  EXPECT_THAT(probabilities(BayesModel(model.state()), points.sparse().view()), near(expected));
  EXPECT_FALSE(model.linear_weights());
}

TEST(NaiveBayes, ChoosesDistributionsFromTheData) {
  const Rows rows{3, {0, 0, kNan, 1, 1, 1, 1, 2, 0}, {0, 1, 1}};
  EXPECT_THAT(
      rows.fit({}).state().layout.distributions,
      ElementsAre(Distribution::bernoulli, Distribution::gaussian, Distribution::bernoulli));
  const Rows words = draw_rows(50, 40, 2, [](Random& random, double, Index, double) {
    return random.uniform() < 0.1 ? static_cast<double>(1 + random.below(3)) : 0.0;
  });
  EXPECT_THAT(fit_bayes(words.sparse().view(), words.y).model.state().layout.distributions,
              testing::Each(Distribution::multinomial));
}

TEST(NaiveBayes, GivenPriorsReplaceTheShares) {
  const Rows rows{1, {0, 1, 1}, {5, 7, 7}};
  const BayesModel model = rows.fit({.class_priors = {3, 1}});
  EXPECT_THAT(probabilities(model, Vector{1}), near(odds(0.75 / 3, 0.25 * 3 / 4)));
  EXPECT_THAT(model.predict(rows.view()), ElementsAre(5, 5, 5));
  EXPECT_EQ(model.free_parameters(), 2);
}

TEST(NaiveBayes, TakesManyUnevenlySpacedLabels) {
  Rows rows;
  for (int k = 0; k < 12; ++k) {
    rows.x.insert(rows.x.end(), {10.0 * k, 10.0 * k + 1});
    rows.y.insert(rows.y.end(), 2, std::pow(-1.5, k));
  }
  EXPECT_EQ(rows.fit({}).predict(rows.view()), rows.y);
}

const Rows kExclusiveOr{2, {0, 0, 1, 1, 1, 1, 0, 1, 1, 0}, {0, 0, 0, 1, 1}};

TEST(JointBayes, LearnsWhatNoColumnShowsAlone) {
  BayesOptions options = kJoint;
  const BayesModel model = kExclusiveOr.fit(options);
  EXPECT_THAT(probabilities(model, Vector{1, 1}), near(odds(0.6 * 3 / 7, 0.4 / 6)));
  EXPECT_THAT(probabilities(model, Vector{1, kNan}), near(odds(0.6 * 4 / 7, 0.4 * 3 / 6)));
  EXPECT_EQ(model.free_parameters(), 7);
  options.smoothing = {0};
  EXPECT_THAT(probabilities(kExclusiveOr.fit(options), Vector{-0.0, 1, 5, 1}),
              near({0, 1, 2.0 / 3, 1.0 / 3}));
}

TEST(JointBayes, IsADistributionEvenWithMissingValues) {
  const Rows rows = with_gaps(draw_rows(40, 3, 2,
                                        [](Random& random, double, Index, double) {
                                          return static_cast<double>(random.below(3));
                                        }),
                              0.2);
  const BayesModel model = rows.fit(kJoint);
  const auto joint = [&](const Vector& point) {
    Vector logs(2);
    model.write_joint_log_probabilities(Rows{3, point}.view(), {logs.data(), 2, 1});
    return std::exp(logs[1]);
  };
  double total = 0;
  for (const double a : {0, 1, 2}) {
    for (const double c : {0, 1, 2}) {
      const double sum = joint({a, 0, c}) + joint({a, 1, c}) + joint({a, 2, c});
      EXPECT_NEAR(joint({a, kNan, c}), sum, 1e-14);
      total += sum;
    }
  }
  EXPECT_NEAR(total, model.class_priors()[1], 1e-14);
}

TEST(JointBayes, StoresOnlyTheCombinationsSeen) {
  const Rows rows = draw_rows(30, 1200, 2, [](Random& random, double, Index, double) {
    return static_cast<double>(random.below(4));
  });
  const BayesModel model = rows.fit(kJoint);
  EXPECT_EQ(model.state().layout.combinations.size(), 30 * 1200);
  EXPECT_EQ(model.predict(rows.view()), rows.y);
}

}  // namespace
}  // namespace ogive::samples
