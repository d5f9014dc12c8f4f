// The workflow as a host program uses it, with no files. tests/cli covers it with files.
#include <gmock/gmock.h>
#include <ogive/errors.h>
#include <ogive/model_file.h>
#include <ogive/predict.h>
#include <ogive/train.h>

#include <cmath>

#include "engine/runtime/buffer.h"
#include "kernels/rows.h"

namespace ogive {
namespace {

using kernels::element;
using testing::DoubleNear;
using testing::ElementsAre;

const Vector kX = {0, 0, 0, 1, 1, 1, 1, 1};
const Vector kY = {1, 0, 0, 1, 1, 1, 1, 0};

std::string text_of(const TrainedModel& model) {
  std::string text;
  write_model(model, [&](std::string_view piece) { return !text.append(piece).empty(); });
  return text;
}

Table frame() {
  return {.rows = 8,
          .columns = {{.name = "x", .values = kX},
                      {.name = "y", .values = kY, .is_text = true, .levels = {"no", "yes"}}}};
}

TEST(Workflow, AModelFromAFrameSurvivesItsFileAndTakesArrays) {
  const TrainOptions options{.model = {.prior = PriorKind::none}, .roles = {.labels = {"y"}}};
  const TrainedModel trained = train(frame(), options).model;
  const TrainedModel loaded = parse_model(text_of(trained));
  EXPECT_EQ(text_of(loaded), text_of(trained));
  EXPECT_EQ(loaded.options, trained.options);
  EXPECT_EQ(loaded.encoder->encoding(), trained.encoder->encoding());
  EXPECT_EQ(*loaded.predictor->coefficients(), *trained.predictor->coefficients());
  EXPECT_THAT(loaded.classes, ElementsAre("no", "yes"));
  for (const EncodedTable& rows :
       {encode(loaded, frame(), Labels::unused), EncodedTable{.x = kX}}) {
    const Predictions predictions = predict(loaded, rows);
    EXPECT_NEAR(element(predictions.values, 0, 1), 1.0 / 3, 1e-9);
    EXPECT_NEAR(element(predictions.values, 7, 1), 0.8, 1e-9);
  }
}

TEST(Workflow, AFrameTakesThePriorAsAnArrayDoes) {
  const TrainedModel trained = train(frame(), {.roles = {.labels = {"y"}}}).model;
  const double slope = fit_logistic(kX, kY).model.coefficients().weights[0];
  EXPECT_THAT(trained.predictor->coefficients()->weights, ElementsAre(DoubleNear(slope, 1e-9)));
}

TEST(Workflow, AModelFromAnArraySurvivesItsFileAndTakesTables) {
  const FitOptions options{.prior = LaplacePrior{.c = 50}, .upper_bounds = {9}};
  const Fit<LinearModel> fit = fit_linear(kX, kY, options);
  const TrainedModel loaded = parse_model(text_of(trained_model(fit.model, options, fit.summary)));
  EXPECT_EQ(*loaded.predictor->coefficients(), fit.model.coefficients());
  EXPECT_EQ(loaded.describe_prior(), "Laplace, C = 50, on the weights in the data's units");
  EXPECT_THAT(loaded.options.upper_bounds, ElementsAre(NamedValue{"1", 9}));
  const Table table = {.rows = 8, .columns = {{"target", kY}, {"feature", kX}}};
  const Metrics by_table =
      evaluate(loaded, encode(loaded, table, Labels::required, {}, {"target"}));
  const Metrics by_array = evaluate(loaded, {.x = kX, .y = kY});
  EXPECT_EQ(std::get<RegressionMetrics>(by_table).mse, std::get<RegressionMetrics>(by_array).mse);
}

TEST(Workflow, ExtremeScoresGiveFiniteMetricsAndTiesGoToTheFirstClass) {
  const Vector x = {-1e4, 0};
  const Vector y = {1, 0};
  const TrainedModel model = trained_model(LogisticModel({{1}, {0}}, {-1, 2.5}));
  EXPECT_DOUBLE_EQ(std::get<ClassificationMetrics>(evaluate(model, {.x = x, .y = y})).nll,
                   (1e4 + std::log(2)) / 2);
  std::string csv;
  write_csv(model, predict(model, {.x = x}),
            [&](std::string_view piece) { return !csv.append(piece).empty(); });
  EXPECT_EQ(csv, "prediction,p_-1,p_2.5\n-1,1,0\n-1,0.5,0.5\n");
}

TEST(ModelFile, EveryTruncationAndManyChangedBytesAreInputErrorsOrModels) {
  const std::string text = text_of(train(frame(), {.roles = {.labels = {"y"}}}).model);
  for (std::size_t at = 0; at + 1 < text.size(); ++at) {
    EXPECT_THROW(parse_model(text.substr(0, at)), InputError) << at;
    for (const char changed : {'9', '-', '"', ']'}) {
      try {
        const TrainedModel model = parse_model(std::string(text).replace(at, 1, 1, changed));
        EXPECT_EQ(model.term_names().size(), 1);
      } catch (const InputError&) {  // Any other error fails the test.
      }
    }
  }
}

}  // namespace
}  // namespace ogive
