// What must hold of every family.
#include <ogive/option_table.h>

#include "tests/bayes/samples.h"

namespace ogive::samples {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct Case {
  Rows rows;
  BayesOptions options;
};

Rows level_rows(Index rows, Index columns) {
  return draw_rows(rows, columns, 3, [](Random& random, double k, Index column, double) {
    return static_cast<double>(random.below(column % 2 == 0 ? 2 + static_cast<Index>(k) : 3));
  });
}

std::vector<Case> every_model(Index rows, bool gaps = true) {
  std::vector<Case> cases = {
      {mixed_rows(rows, 3), kMixed},
      {mixed_rows(rows, 3), {.family = BayesFamily::gaussian, .distributions = kEveryDistribution}},
      {level_rows(rows, 3), kJoint},
      {level_rows(rows, 40), kJoint},
      {level_rows(rows, 11), {.distributions = {Distribution::multinomial}}},
      {correlated_rows(rows, 5, 3), {.binarize = -0.5}},
      {level_rows(rows, 5), {.binarize = 0}}};
  for (const BayesOptions& options : {kQuadratic, kLinear, kDiagonal, kSharedDiagonal}) {
    cases.push_back({correlated_rows(rows, 5, 3), options});
  }
  for (Index at = std::ssize(cases) - 1; at >= 0 && gaps; --at) {
    cases.push_back({with_gaps(cases[at].rows, 0.05), cases[at].options});
  }
  return cases;
}

TEST(BayesModels, ReadEveryLayoutAlike) {
  for (const auto& [rows, options] : every_model(300)) {
    const Index n = rows.count(), d = rows.columns;
    const Vector expected = probabilities(rows.fit(options), rows.view());
    const std::vector<float> floats(rows.x.begin(), rows.x.end());
    const Vector reversed(rows.x.rbegin(), rows.x.rend());
    Vector by_columns(n * d);
    for (Index at = 0; at < n * d; ++at) by_columns[at % d * n + at / d] = rows.x[at];
    const OwnedMatrix sparse = rows.sparse();
    for (const MatrixView& x :
         {MatrixView::row_major(floats.data(), n, d),
          MatrixView::column_major(by_columns.data(), n, d),
          MatrixView::strided(&reversed.back(), n, d, -d, -1), sparse.view()}) {
      EXPECT_THAT(probabilities(fit_bayes(x, rows.y, options).model, x), near(expected));
    }
  }
}

TEST(BayesModels, WeightsAreRepeatedRows) {
  for (const auto& [rows, options] : every_model(200)) {
    Rows weighted = rows, repeated{rows.columns};
    Vector weights;
    for (Index row = 0; row < rows.count(); ++row) {
      weights.push_back(static_cast<double>(row % 3));
      const Rows one = rows.part(row, row + 1);
      for (Index copy = 0; copy < row % 3; ++copy) {
        repeated.x.insert(repeated.x.end(), one.x.begin(), one.x.end());
        repeated.y.push_back(one.y[0]);
      }
    }
    std::fill_n(weighted.x.begin(), rows.columns, HUGE_VAL);
    EXPECT_THAT(probabilities(weighted.fit(options, weights), rows.view()),
                near(probabilities(repeated.fit(options), rows.view())));
  }
}

TEST(BayesModels, UpdatesMergesAndRestoredStatesAgreeWithOneFit) {
  for (auto [rows, options] : every_model(200)) {
    options.classes = {0, 1, 2};
    const BayesModel whole = rows.fit(options);
    const Vector expected = probabilities(whole, rows.view());
    EXPECT_EQ(probabilities(BayesModel(whole.state()), rows.view()), expected);
    const BayesModel start(rows.part(0, 2).fit(options).state());
    const Rows rest = rows.part(2, 200);
    EXPECT_THAT(probabilities(start.updated(rest.view(), rest.y), rows.view()), near(expected));
    EXPECT_THAT(probabilities(rest.fit(options).merged(start), rows.view()), near(expected));
  }
}

TEST(BayesModels, GiveTheSameBitsOnAnyThreads) {
  for (const auto& [rows, options] : every_model(30'000, false)) {
    const BayesModel serial =
        fit_bayes(rows.view(), rows.y, options, {}, {.runtime = {.threads = 1}}).model;
    const BayesModel parallel =
        fit_bayes(rows.view(), rows.y, options, {}, {.runtime = {.threads = 3}}).model;
    EXPECT_EQ(serial.state().statistics, parallel.state().statistics);
  }
}

TEST(BayesModels, LinearWeightsGiveTheSameProbabilities) {
  BayesOptions options = kMixed;
  options.shared = true;
  options.distributions.back() = Distribution::poisson;
  for (const Index classes : {2, 3}) {
    const Rows rows = mixed_rows(200, classes);
    for (const BayesModel& model : {rows.fit(options), rows.fit(kLinear)}) {
      const std::vector<Index>& levels = model.state().layout.levels;
      Rows terms;
      for (Index at = 0; at < std::ssize(rows.x); ++at) {
        if (levels[at % 9] == 0) terms.x.push_back(rows.x[at]);
        for (Index level = 0; level < levels[at % 9]; ++level)
          terms.x.push_back(rows.x[at] == static_cast<double>(level));
      }
      terms.columns = std::ssize(terms.x) / 200;
      for (const bool centred : {true, false}) {
        Vector linear(200 * classes);
        LogisticModel(model.linear_weights(centred).value())
            .write_probabilities(terms.view(), {linear.data(), classes, 1});
        EXPECT_THAT(linear, near(probabilities(model, rows.view())));
      }
    }
  }
}

TEST(BayesModels, CountFreeParametersAndNameTheBoundary) {
  const Rows rows = correlated_rows(100, 4, 3);
  EXPECT_EQ(rows.fit(kQuadratic).free_parameters(), 2 + 12 + 30);
  EXPECT_EQ(rows.fit(kLinear).free_parameters(), 2 + 12 + 10);
  EXPECT_EQ(rows.fit(kDiagonal).free_parameters(), 2 + 12 + 12);
  EXPECT_EQ(rows.fit(kSharedDiagonal).free_parameters(), 2 + 12 + 4);
  EXPECT_EQ(rows.fit(kDiagonal).boundary(), "quadratic");
  EXPECT_FALSE(rows.fit(kQuadratic).linear_weights());
}

TEST(BayesModels, EverySolverLandsOnTheClosedForm) {
  for (const auto& [rows, options] : every_model(300)) {
    const BayesModel closed = rows.fit(options);
    for (const Solver solver : {Solver::gradient, Solver::stochastic, Solver::momentum,
                                Solver::newton, Solver::conjugate_gradient}) {
      SCOPED_TRACE(testing::Message()
                   << name_of(solver) << ' ' << name_of(options.family) << ' ' << rows.columns);
      const auto [model, summary] =
          fit_bayes(rows.view(), rows.y, options, {}, {.solver = solver, .tolerance = 1e-12});
      EXPECT_TRUE(summary.converged()) << summary.reason;
      EXPECT_GT(summary.trace.front().objective, summary.objective + 5);
      EXPECT_NEAR(summary.objective, -closed.log_posterior(), 1e-6);
      EXPECT_THAT(probabilities(model, rows.view()),
                  near(probabilities(closed, rows.view()), 1e-4));
    }
  }
}

TEST(BayesModels, DiscriminativeLinearModelsAreLogisticRegression) {
  const Rows numbers = correlated_rows(400, 3, 3);
  const Rows bits = draw_rows(400, 3, 3, [](Random& random, double k, Index, double previous) {
    return random.uniform() < 0.2 + 0.1 * k + 0.4 * previous ? 1.0 : 0.0;
  });
  for (auto [rows, options] :
       {Case{numbers, kLinear}, {numbers, kSharedDiagonal}, {bits, {.smoothing = {0}}}}) {
    options.discriminative = true;
    const auto [model, summary] = fit_bayes(rows.view(), rows.y, options, {}, {.tolerance = 1e-12});
    const auto logistic = fit_logistic(rows.view(), rows.y, {.prior = NoPrior{}});
    Vector expected(1200);
    logistic.model.write_probabilities(rows.view(), {expected.data(), 3, 1});
    EXPECT_TRUE(summary.converged()) << summary.reason;
    EXPECT_NEAR(summary.objective, logistic.summary.objective, 1e-6);
    EXPECT_THAT(probabilities(model, rows.view()), near(expected, 1e-4));
    EXPECT_EQ(probabilities(BayesModel(model.state()), rows.view()),
              probabilities(model, rows.view()));
  }
}

TEST(BayesModels, DiscriminativeTrainingRaisesTheConditionalLikelihood) {
  for (auto [rows, options] : every_model(300)) {
    if (options.family == BayesFamily::joint) continue;
    options.discriminative = true;
    options.prior_rows = 1;
    const Summary summary = fit_bayes(rows.view(), rows.y, options).summary;
    EXPECT_TRUE(summary.converged()) << summary.reason;
    EXPECT_LT(summary.objective, summary.trace.front().objective - 0.01);
  }
}

TEST(BayesModels, NoSmallMoveImprovesADiscriminativeFitWithMissingValues) {
  const Rows rows = with_gaps(correlated_rows(400, 3, 2), 0.2);
  const auto loss = [&](const BayesState& state) {
    const Vector p = probabilities(BayesModel(state), rows.view());
    double sum = 0;
    for (Index row = 0; row < 400; ++row)
      sum -= std::log(p[2 * row + static_cast<Index>(rows.y[row])]);
    return sum;
  };
  for (BayesOptions options : {kQuadratic, kLinear, kDiagonal}) {
    options.discriminative = true;
    const auto [model, summary] = fit_bayes(rows.view(), rows.y, options);
    ASSERT_TRUE(summary.converged()) << summary.reason;
    const double least = loss(model.state());
    EXPECT_NEAR(summary.objective, least, model.state().held ? 0.5 : 1e-6);
    for (std::size_t at = 0; at < 2 * model.state().displacement.size(); ++at) {
      BayesState moved = model.state();
      moved.displacement[at / 2] += at % 2 == 0 ? 0.01 : -0.01;
      // The weak prior may hold back a slope of a few hundredths.
      EXPECT_GT(loss(moved), least - 5e-4);
    }
  }
}

TEST(BayesModels, ADiscriminativeFitSaysWhenOnlyAPriorHoldsIt) {
  const Rows rows{1, {0, 2, 3, 5}, {0, 0, 1, 1}};
  const BayesModel separated = rows.fit({.discriminative = true});
  ASSERT_EQ(separated.notes().size(), 1);
  EXPECT_THAT(separated.notes()[0].text, HasSubstr("separable"));
  EXPECT_THAT(probabilities(separated, Vector{2}), near({1, 0}, 0.01));
  EXPECT_THAT(rows.fit({.prior_rows = 1, .discriminative = true}).notes(), testing::IsEmpty());
}

TEST(BayesModels, SayWhereInputIsWrong) {
  for (const Case& each : every_model(100)) {
    Rows rows = each.rows;
    const BayesModel model = rows.fit(each.options);
    EXPECT_THAT(
        [&] {
          probabilities(model, Rows{1, {1}}.view());
        },
        ThrowsMessage<InputError>(HasSubstr("columns")));
    EXPECT_THAT([&] { (void)model.updated(rows.part(0, 1).view(), Vector{9}); },
                ThrowsMessage<InputError>(HasSubstr("label 9")));
    rows.x[70 * rows.columns + 2] = HUGE_VAL;
    const auto names_the_cell =
        ThrowsMessage<BadValue>(HasSubstr("row 70, column 2: inf is not finite"));
    EXPECT_THAT([&] { (void)rows.fit(each.options); }, names_the_cell);
    EXPECT_THAT([&] { probabilities(model, rows.view()); }, names_the_cell);
    BayesState damaged = model.state();
    damaged.statistics.pop_back();
    EXPECT_THROW(BayesModel{damaged}, InputError);
  }
  const Rows rows{1, {-1.5, 2}, {0, 1}};
  for (const auto distribution :
       {Distribution::bernoulli, Distribution::categorical, Distribution::multinomial}) {
    EXPECT_THAT([&] { (void)rows.fit({.distributions = {distribution}}); },
                ThrowsMessage<BadValue>(HasSubstr("-1.5 is not")));
  }
  EXPECT_THROW((void)rows.fit({}, Vector{1, -1}), InputError);
  EXPECT_THROW((void)rows.part(0, 1).fit({}), InputError);
  EXPECT_THROW((void)rows.fit({.class_priors = {1}}), OptionError);
  EXPECT_THAT(([] {
                (void)Rows{1, {1e200, -1e200, 0}, {0, 0, 1}}.fit({});
              }),
              ThrowsMessage<InputError>(HasSubstr("overflow")));
}

}  // namespace
}  // namespace ogive::samples
