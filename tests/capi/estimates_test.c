#include "check.h"

// Five ones and three zeros turn Beta(2, 2) into Beta(7, 5), and twice as many into Beta(12, 8).
static void estimates_a_coin(void) {
  OgiveOptions* options;
  OK(ogive_options_create_for_estimates(&options));
  OK(ogive_options_set(options, "distribution", "bernoulli"));
  OK(ogive_options_set(options, "concentration", "2,2"));
  OgiveData* data = column_data(kX, NULL, 8);
  OgiveEstimator* once;
  OgiveEstimates found;
  OK(ogive_estimate(data, options, &once));
  OK(ogive_estimator_results(once, &found));
  CHECK(found.count == 1 && found.weight == 8 && !strcmp(found.posterior, "beta"));
  NEAR(found.parameters[0].maximum_likelihood, 5. / 8);
  NEAR(found.parameters[0].mean, 7. / 12);

  OgiveEstimator* twice;
  OK(ogive_estimator_merge(once, once, &twice));
  OK(ogive_estimator_results(twice, &found));
  NEAR(found.parameters[0].mode, 11. / 18);
  double draws[2][2000];
  double sums[2] = {0, 0};
  OK(ogive_estimator_sample_posterior(twice, 2000, 1, draws[0], 2000));
  OK(ogive_estimator_sample(twice, 2000, 1, 1, draws[1], 2000));
  for (int at = 0; at < 4000; ++at) sums[at % 2] += draws[at % 2][at / 2] / 2000;
  CHECK(fabs(sums[0] - .6) < .01 && fabs(sums[1] - 11. / 18) < .05);
  FAILS(ogive_estimator_sample(twice, 3, 1, 1, draws[0], 2), OGIVE_BAD_ARGUMENT, "room");
  char* text;
  OK(ogive_estimator_report(twice, OGIVE_JSON, &text));
  CHECK(strstr(text, "beta"));

  OgiveModel* model;
  FAILS(ogive_train(data, options, &model), OGIVE_BAD_OPTION, "estimates");
  ogive_text_free(text);
  ogive_estimator_free(twice);
  ogive_estimator_free(once);
  ogive_data_free(data);
  ogive_options_free(options);
}

static double pull_to_zero(const double* point, double* gradient, void* strength) {
  gradient[0] = -*(double*)strength * point[0];
  return gradient[0] * point[0] / 2;
}

static double pull_to_rows(int64_t first, int64_t end, const double* point, double* gradient,
                           void* user) {
  (void)user;
  double value = 0;
  for (int64_t row = first; row < end; ++row) {
    value -= (kX[row] - point[0]) * (kX[row] - point[0]) / 2;
    gradient[0] += kX[row] - point[0];
  }
  return value;
}

// The maximum is the sum of the rows over their number plus the strength.
static void maximizes(void) {
  double strength = 12;
  OgiveObjective objective = {1, pull_to_zero, 8, pull_to_rows, 0, &strength};
  OgiveOptions* options = options_from("solver=cg");
  double point = 9;
  OgiveSummary summary;
  OK(ogive_maximize(&objective, options, &point, &summary));
  NEAR(point, 5. / 20);
  CHECK(!strcmp(summary.solver, "cg"));
  objective.function = NULL;
  OK(ogive_maximize(&objective, NULL, &point, NULL));
  NEAR(point, 5. / 8);
  OK(ogive_options_set(options, "C", "2"));
  FAILS(ogive_maximize(&objective, options, &point, NULL), OGIVE_BAD_OPTION, "solver's");
  objective.parameters = -1;
  FAILS(ogive_maximize(&objective, NULL, &point, NULL), OGIVE_BAD_INPUT, "start");
  objective.shard = NULL;
  FAILS(ogive_maximize(&objective, NULL, &point, NULL), OGIVE_BAD_ARGUMENT, "shard");
  ogive_options_free(options);
}

void test_estimates(void) {
  estimates_a_coin();
  maximizes();
}
