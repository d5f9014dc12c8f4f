#include "check.h"

#define REFUSES_NULL(call) FAILS(call, OGIVE_BAD_ARGUMENT, "NULL")

static void null_pointers_are_errors(void) {
  OgiveData* data = two_by_two();
  OgiveModel* model = trained(data, "");
  OgiveModel* made = model;
  OgiveData* rows;
  OgiveEstimator* estimator;
  const char* none = NULL;
  char* text;
  double out[16];
  REFUSES_NULL(ogive_train(NULL, NULL, &made));
  CHECK(made == NULL);
  REFUSES_NULL(ogive_train(data, NULL, NULL));
  REFUSES_NULL(ogive_options_create(NULL));
  REFUSES_NULL(ogive_options_set(NULL, "C", "1"));
  REFUSES_NULL(ogive_options_describe(NULL, 0, NULL, &none));
  REFUSES_NULL(ogive_options_set_warm_start(NULL, model));
  REFUSES_NULL(ogive_options_on_iteration(NULL, NULL, NULL));
  REFUSES_NULL(ogive_options_should_stop(NULL, NULL, NULL));
  REFUSES_NULL(ogive_data_from_arrays(NULL, &rows));
  REFUSES_NULL(ogive_data_from_columns(NULL, 1, &rows));
  REFUSES_NULL(ogive_data_read(NULL, 1, NULL, NULL, &rows));
  REFUSES_NULL(ogive_data_read(&none, 1, NULL, NULL, &rows));
  REFUSES_NULL(ogive_data_rows(data, NULL));
  REFUSES_NULL(ogive_model_from_weights("linear", NULL, kX, 1, 1, &made));
  REFUSES_NULL(ogive_model_update(model, NULL, NULL, &made));
  REFUSES_NULL(ogive_model_merge(model, NULL, &made));
  REFUSES_NULL(ogive_model_info(model, NULL));
  REFUSES_NULL(ogive_model_terms(NULL, NULL));
  REFUSES_NULL(ogive_model_summary(model, NULL));
  REFUSES_NULL(ogive_model_on_path(NULL, 0, &made));
  REFUSES_NULL(ogive_model_report(NULL, OGIVE_TEXT, &text));
  REFUSES_NULL(ogive_compare_models(NULL, NULL, OGIVE_TEXT, &text));
  REFUSES_NULL(ogive_compare_solvers(NULL, NULL, OGIVE_TEXT, &text));
  REFUSES_NULL(ogive_model_save(model, NULL));
  REFUSES_NULL(ogive_model_load(NULL, &made));
  REFUSES_NULL(ogive_model_to_text(NULL, &text));
  REFUSES_NULL(ogive_model_from_text(NULL, &made));
  REFUSES_NULL(ogive_model_export(model, NULL, "x"));
  REFUSES_NULL(ogive_predict(NULL, data, NULL, out, 16));
  REFUSES_NULL(ogive_predict(model, data, NULL, NULL, 16));
  REFUSES_NULL(ogive_predict_classes(model, data, NULL, NULL, 16));
  REFUSES_NULL(ogive_evaluate(model, data, NULL, NULL));
  REFUSES_NULL(ogive_estimate(NULL, NULL, &estimator));
  REFUSES_NULL(ogive_estimator_merge(NULL, NULL, &estimator));
  REFUSES_NULL(ogive_estimator_results(NULL, NULL));
  REFUSES_NULL(ogive_estimator_report(NULL, OGIVE_JSON, &text));
  REFUSES_NULL(ogive_estimator_sample(NULL, 1, 0, 1, out, 16));
  REFUSES_NULL(ogive_maximize(NULL, NULL, out, NULL));

  FAILS(ogive_predict(model, data, NULL, out, 15), OGIVE_BAD_ARGUMENT, "8 x 2");
  FAILS(ogive_model_report(model, 7, &text), OGIVE_BAD_ARGUMENT, "format");
  FAILS(ogive_model_on_path(model, 0, &made), OGIVE_BAD_ARGUMENT, "path");
  FAILS(ogive_model_merge(model, model, &made), OGIVE_BAD_OPTION, "Bayes");
  FAILS(ogive_model_load("absent.json", &made), OGIVE_FILE_ERROR, "absent.json");
  FAILS(ogive_model_from_text("{", &made), OGIVE_BAD_INPUT, "model");
  ogive_model_free(model);
  ogive_data_free(data);
  ogive_model_free(NULL);
  ogive_data_free(NULL);
  ogive_options_free(NULL);
  ogive_estimator_free(NULL);
  ogive_text_free(NULL);
}

static OgiveStatus fit(OgiveMatrix x, OgiveMatrix y) {
  const OgiveArrays arrays = {.x = x, .y = y};
  OgiveData* data = NULL;
  OgiveModel* model = NULL;
  OgiveStatus status = ogive_data_from_arrays(&arrays, &data);
  if (status == OGIVE_OK) status = ogive_train(data, NULL, &model);
  ogive_model_free(model);
  ogive_data_free(data);
  return status;
}

static void bad_matrices_are_errors(void) {
  const OgiveMatrix x = ogive_row_major(kX, OGIVE_FLOAT64, 8, 1);
  const OgiveMatrix y = ogive_row_major(kY, OGIVE_INT32, 8, 1);
  const OgiveMatrix absent = {0};
  REFUSES_NULL(fit(ogive_row_major(NULL, OGIVE_FLOAT64, 8, 1), y));
  FAILS(fit(ogive_row_major(kX, 9, 8, 1), y), OGIVE_BAD_ARGUMENT, "type");
  FAILS(fit(ogive_row_major(kX, OGIVE_FLOAT64, -8, 1), y), OGIVE_BAD_ARGUMENT, "negative");
  FAILS(fit(ogive_row_major(kX, OGIVE_FLOAT64, 7, 1), y), OGIVE_BAD_INPUT, "7 rows");
  FAILS(fit(y, y), OGIVE_BAD_INPUT, "float32");
  FAILS(fit(x, absent), OGIVE_BAD_INPUT, "labels");
  FAILS(fit(absent, absent), OGIVE_BAD_INPUT, "no rows");
  const double ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};
  FAILS(fit(x, ogive_row_major(ones, OGIVE_FLOAT64, 8, 1)), OGIVE_BAD_INPUT, "two classes");
  const double gap[8] = {0, 0, 0, NAN, 1, 1, 1, 1};
  FAILS(fit(ogive_row_major(gap, OGIVE_FLOAT64, 8, 1), y), OGIVE_BAD_INPUT, "row 3");
  FAILS(fit(x, ogive_row_major(gap, OGIVE_FLOAT64, 8, 1)), OGIVE_BAD_INPUT, "row 3");
  const int32_t starts[] = {0, 1, 1, 1, 1, 1, 1, 1, 1};
  const int32_t outside[] = {1};
  FAILS(fit(ogive_sparse_rows(kX, OGIVE_FLOAT64, outside, starts, OGIVE_INT32, 8, 1), y),
        OGIVE_BAD_INPUT, "sparse");
  FAILS(fit(ogive_sparse_rows(kX, OGIVE_FLOAT64, NULL, starts, OGIVE_INT32, 8, 1), y),
        OGIVE_BAD_INPUT, "sparse");
  FAILS(fit(ogive_sparse_rows(kX, OGIVE_FLOAT64, outside, NULL, OGIVE_INT32, 8, 1), y),
        OGIVE_BAD_INPUT, "sparse");
}

static void bad_options_are_errors_and_change_nothing(void) {
  OgiveOptions* options = options_from("");
  FAILS(ogive_options_set(options, "slover", "cg"), OGIVE_BAD_OPTION, "slover");
  FAILS(ogive_options_set(options, "solver", "best"), OGIVE_BAD_OPTION, "newton-cg");
  FAILS(ogive_options_set(options, "intercept", "maybe"), OGIVE_BAD_OPTION, "true");
  FAILS(ogive_options_set(options, "C", "0,5"), OGIVE_BAD_OPTION, "0.5");
  FAILS(ogive_options_set_number(options, "max-iter", 1.5), OGIVE_BAD_OPTION, "whole");
  REFUSES_NULL(ogive_options_set(options, "C", NULL));
  OgiveData* data = two_by_two();
  OgiveModel* model;
  OK(ogive_train(data, options, &model));
  ogive_model_free(model);
  OK(ogive_options_set(options, "ignore", "1"));
  FAILS(ogive_train(data, options, &model), OGIVE_BAD_OPTION, "table");

  // Every name is listed once, so that setting it is not ambiguous.
  const char* names[200];
  const char* help;
  int count = 0;
  for (; ogive_options_describe(options, count, &names[count], &help) == OGIVE_OK && help;
       ++count) {
    for (int earlier = 0; earlier < count; ++earlier) CHECK(strcmp(names[earlier], names[count]));
  }
  CHECK(count > 50);
  ogive_data_free(data);
  ogive_options_free(options);
}

void test_arguments(void) {
  null_pointers_are_errors();
  bad_matrices_are_errors();
  bad_options_are_errors_and_change_nothing();
}
