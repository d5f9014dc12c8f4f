#include "check.h"

// The log-odds of 1/3, and those of 4/5 less that.
static void expect_log_odds(OgiveArrays arrays) {
  OgiveData* data;
  OK(ogive_data_from_arrays(&arrays, &data));
  OgiveModel* model = trained(data, "prior=none");
  OgiveModelInfo info;
  OK(ogive_model_info(model, &info));
  CHECK(info.columns == 1 && info.outputs == 2 && info.weight_rows == 1 && isnan(info.c));
  NEAR(info.intercepts[0], -log(2));
  NEAR(info.weights[0], log(8));
  ogive_model_free(model);
  ogive_data_free(data);
}

static void every_layout_gives_one_fit(void) {
  const OgiveMatrix y = ogive_row_major(kY, OGIVE_INT32, 8, 1);
  const float singles[] = {0, 0, 0, 1, 1, 1, 1, 1};
  expect_log_odds((OgiveArrays){.x = ogive_column_major(singles, OGIVE_FLOAT32, 8, 1), .y = y});
  const int32_t columns[] = {0, 0, 0, 0, 0};
  const int32_t starts[] = {0, 0, 0, 0, 1, 2, 3, 4, 5};
  OgiveMatrix x = ogive_sparse_rows(kX + 3, OGIVE_FLOAT64, columns, starts, OGIVE_INT32, 8, 1);
  expect_log_odds((OgiveArrays){.x = x, .y = y});
  const int64_t rows[] = {3, 4, 5, 6, 7};
  const int64_t ends[] = {0, 5};
  x = ogive_sparse_rows(NULL, OGIVE_FLOAT64, rows, ends, OGIVE_INT64, 8, 1);
  x.layout = OGIVE_SPARSE_COLUMNS;
  expect_log_odds((OgiveArrays){.x = x, .y = y});
  // The row of weight 0 brings no class of its own.
  const double grouped[5][3] = {{0, 7, 1}, {0, 2, 2}, {1, 7, 4}, {1, 2, 1}, {1, 5, 0}};
  OgiveArrays arrays = {.x = ogive_row_major(grouped, OGIVE_FLOAT64, 5, 3)};
  arrays.x.columns = 1;
  arrays.y = arrays.weights = arrays.x;
  arrays.y.values = &grouped[0][1];
  arrays.weights.values = &grouped[0][2];
  expect_log_odds(arrays);
}

static void predicts_and_evaluates(void) {
  OgiveData* data = two_by_two();
  OgiveModel* model = trained(data, "prior=none solver=lbfgs");
  OgiveSummary summary;
  OK(ogive_model_summary(model, &summary));
  const double nll = -(log(1. / 3) + 2 * log(2. / 3) + 4 * log(.8) + log(.2));
  CHECK(summary.converged && !strcmp(summary.solver, "lbfgs") &&
        !strcmp(summary.stop, "converged"));
  NEAR(summary.objective, nll);
  double p[16];
  OK(ogive_predict(model, data, NULL, p, 16));
  NEAR(p[1], 1. / 3);
  OK(ogive_predict_log_probabilities(model, data, NULL, p, 16));
  NEAR(p[14], log(.2));
  int64_t classes[8];
  OgiveModelInfo info;
  OK(ogive_model_info(model, &info));
  OK(ogive_predict_classes(model, data, NULL, classes, 8));
  CHECK(!strcmp(info.classes[classes[0]], "-1") && !strcmp(info.classes[classes[7]], "1"));
  OgiveMetrics metrics;
  OK(ogive_evaluate(model, data, NULL, &metrics));
  CHECK(metrics.rows == 8 && metrics.accuracy == .75 && isnan(metrics.mse));
  NEAR(metrics.nll, nll / 8);
  char* text;
  OK(ogive_model_report(model, OGIVE_TEXT, &text));
  CHECK(strstr(text, "2.07944"));
  ogive_text_free(text);
  OK(ogive_compare_solvers(data, NULL, OGIVE_JSON, &text));
  CHECK(strstr(text, "newton-cg"));
  ogive_text_free(text);
  ogive_model_free(model);
  ogive_data_free(data);
}

// With centred sums of 5 (x, x) and 11.5 (x, y), ridge's slope is 11.5 / (5 + 1 / C).
static void paths_and_cross_validation(void) {
  const double x[] = {0, 1, 2, 3};
  const double y[] = {1, 3, 5, 8};
  OgiveData* data = column_data(x, y, 4);
  OgiveModel* model = trained(data, "model=linear path=true cv=4 c-values=0.01,1,100 tol=1e-14");
  OgiveModelInfo info;
  OK(ogive_model_info(model, &info));
  CHECK(info.path_length == 3 && info.held_out_count == 3 && info.c == 100 && !info.classes);
  CHECK(info.held_out[info.chosen].c == 100 && strstr(ogive_last_notes(), "largest"));
  for (int64_t at = 0; at < 3; ++at) {
    OgiveModel* member;
    OK(ogive_model_on_path(model, at, &member));
    OK(ogive_model_info(member, &info));
    NEAR(info.weights[0], 11.5 / (5 + 1 / info.c));
    ogive_model_free(member);
  }
  ogive_model_free(model);
  ogive_data_free(data);
}

// Unit variances about 1 and 5 give the log-odds -2 at 2.5.
static void expect_gaussian_posterior(OgiveModel* model) {
  const double point = 2.5;
  double p[2];
  OgiveData* data = column_data(&point, NULL, 1);
  OK(ogive_predict(model, data, NULL, p, 2));
  NEAR(p[1], 1 / (1 + exp(2)));
  ogive_data_free(data);
  ogive_model_free(model);
}

static void bayes_models_take_more_rows(void) {
  const double x[] = {0, 2, 4, 6};
  const double y[] = {3, 3, 9, 9};
  OgiveData* all = column_data(x, y, 4);
  expect_gaussian_posterior(trained(all, "model=naive-bayes"));
  OgiveData* halves[2];
  OgiveModel* models[2];
  for (int half = 0; half < 2; ++half) {
    const OgiveArrays arrays = {.x = ogive_row_major(x + 2 * half, OGIVE_FLOAT64, 2, 1),
                                .y = ogive_row_major(y + 2 * half, OGIVE_FLOAT64, 2, 1),
                                .classes = ogive_row_major(y + 1, OGIVE_FLOAT64, 2, 1)};
    OK(ogive_data_from_arrays(&arrays, &halves[half]));
    models[half] = trained(halves[half], "model=gaussian-bayes");
  }
  OgiveModel* both;
  OK(ogive_model_update(models[0], halves[1], NULL, &both));
  expect_gaussian_posterior(both);
  OK(ogive_model_merge(models[0], models[1], &both));
  expect_gaussian_posterior(both);
  for (int half = 0; half < 2; ++half) {
    ogive_model_free(models[half]);
    ogive_data_free(halves[half]);
  }
  ogive_data_free(all);
}

static int stop_at_two(const OgiveIteration* state, void* calls) {
  ++*(int*)calls;
  return state->iteration == 2;
}

static int always(void* user) { return user == NULL; }

static void unfinished_fits_say_so_and_can_go_on(void) {
  OgiveData* data = two_by_two();
  OgiveOptions* options = options_from("prior=none solver=gradient step=0.1");
  int calls = 0;
  OgiveModel* model;
  OgiveSummary summary;
  OK(ogive_options_on_iteration(options, stop_at_two, &calls));
  CHECK(ogive_train(data, options, &model) == OGIVE_CANCELLED && calls == 3);
  OK(ogive_model_summary(model, &summary));
  const double reached = summary.objective;
  OK(ogive_options_set_warm_start(options, model));
  ogive_model_free(model);

  OK(ogive_options_on_iteration(options, NULL, NULL));
  OK(ogive_options_set_number(options, "max-iter", 1));
  FAILS(ogive_train(data, options, &model), OGIVE_NOT_CONVERGED, "iter");
  OK(ogive_model_summary(model, &summary));
  CHECK(!summary.converged && summary.objective < reached);
  ogive_model_free(model);

  OK(ogive_options_should_stop(options, always, NULL));
  FAILS(ogive_train(data, options, &model), OGIVE_CANCELLED, "cancel");
  ogive_model_free(model);
  ogive_options_free(options);
  ogive_data_free(data);
}

// A partner with the same rows would send just what it is sent.
static int mirror(int32_t partner, const void* out, int64_t out_bytes, void* in, int64_t in_bytes,
                  void* user) {
  CHECK(partner == 1 && in_bytes == out_bytes);
  memmove(in, out, (size_t)in_bytes);
  return *(const int*)user;
}

static void ranks_add_their_rows(void) {
  OgiveData* data = two_by_two();
  OgiveOptions* options = options_from("prior=none");
  int broken = 0;
  FAILS(ogive_options_set_ranks(options, 2, 2, mirror, &broken), OGIVE_BAD_ARGUMENT, "rank");
  OK(ogive_options_set_ranks(options, 0, 2, mirror, &broken));
  OgiveModel* model;
  OK(ogive_train(data, options, &model));
  OgiveSummary summary;
  OK(ogive_model_summary(model, &summary));
  NEAR(summary.objective, -2 * (log(1. / 3) + 2 * log(2. / 3) + 4 * log(.8) + log(.2)));
  ogive_model_free(model);
  broken = 1;
  CHECK(ogive_train(data, options, &model) != OGIVE_OK && strstr(ogive_last_error(), "rank 1"));
  ogive_options_free(options);
  ogive_data_free(data);
}

// The variance of a log-odds is the sum of its counts' inverses.
static void arrays_have_errors_when_asked(void) {
  OgiveData* data = two_by_two();
  OgiveModel* model = trained(data, "prior=none");
  OgiveTerm term;
  FAILS(ogive_model_term(model, 0, 0, 0.95, &term), OGIVE_BAD_OPTION, "no standard errors");
  ogive_model_free(model);
  model = trained(data, "prior=none errors=classical");
  OK(ogive_model_term(model, 0, -1, 0.95, &term));
  NEAR(term.standard_error, sqrt(1.5));
  FAILS(ogive_model_term(model, 0, 1, 0.95, &term), OGIVE_BAD_OPTION, "no term");
  OgiveGoodness goodness;
  OK(ogive_model_goodness(model, 0, &goodness));
  NEAR(goodness.null_deviance, -2 * (3 * log(3. / 8) + 5 * log(5. / 8)));
  double lower[16];
  double upper[16];
  OK(ogive_predict_intervals(model, data, NULL, "confidence", 0.95, lower, upper, 16));
  NEAR(upper[1], 1 / (1 + 2 * exp(-1.959964 * sqrt(1.5))));
  ogive_model_free(model);
  ogive_data_free(data);

  // The first cluster's residuals at x = 0 add up to 1/3, and the second's to -1/3.
  const int32_t clusters[] = {1, 1, 2, 1, 1, 2, 2, 2};
  const OgiveArrays arrays = {.x = ogive_row_major(kX, OGIVE_FLOAT64, 8, 1),
                              .y = ogive_row_major(kY, OGIVE_INT32, 8, 1),
                              .clusters = ogive_row_major(clusters, OGIVE_INT32, 8, 1)};
  OK(ogive_data_from_arrays(&arrays, &data));
  model = trained(data, "prior=none");
  OK(ogive_model_term(model, 0, -1, 0.95, &term));
  NEAR(term.standard_error, 1.5 * sqrt(2 * 7. / 6 * 2. / 9));
  ogive_model_free(model);
  ogive_data_free(data);
}

void test_fits(void) {
  arrays_have_errors_when_asked();
  ranks_add_their_rows();
  every_layout_gives_one_fit();
  predicts_and_evaluates();
  paths_and_cross_validation();
  bayes_models_take_more_rows();
  unfinished_fits_say_so_and_can_go_on();
}
