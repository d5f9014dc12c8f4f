#include <stdio.h>

#include "check.h"

static void expect_shares(const OgiveModel* model, const OgiveData* data, int64_t rows) {
  int64_t found;
  double p[18];
  OK(ogive_data_rows(data, &found));
  CHECK(found == rows);
  OK(ogive_predict(model, data, NULL, p, 18));
  NEAR(p[1], 1. / 3);
  NEAR(p[15], .8);
}

static void files_go_in_and_out(void) {
  const char* path = "capi.csv";
  FILE* file = fopen(path, "w");
  fputs("plan;left\n", file);
  for (int i = 0; i < 8; ++i)
    fprintf(file, "%s;%s\n", kX[i] ? "plus" : "basic", kY[i] ? "yes" : "no");
  fputs("plus;\n", file);
  fclose(file);

  OgiveOptions* options = options_from("label=left");
  OgiveData* data;
  OK(ogive_data_read(&path, 1, NULL, options, &data));
  OgiveModel* model = trained(data, "label=left prior=none");
  CHECK(strstr(ogive_last_notes(), "label"));
  const char* const* terms;
  OK(ogive_model_terms(model, &terms));
  CHECK(!strcmp(terms[0], "plan=plus"));
  char* text;
  OK(ogive_options_set(options, "cv", "2"));
  OK(ogive_compare_models(data, options, OGIVE_TEXT, &text));
  CHECK(strstr(text, "naive-bayes"));
  ogive_text_free(text);
  ogive_data_free(data);

  OK(ogive_model_save(model, "capi.json"));
  OK(ogive_model_export(model, "onnx", "capi.onnx"));
  FAILS(ogive_model_export(model, "liblinear", "capi.model"), OGIVE_BAD_INPUT, "\"no\"");
  ogive_model_free(model);
  OK(ogive_model_load("capi.json", &model));
  OK(ogive_model_to_text(model, &text));
  ogive_model_free(model);
  OK(ogive_model_from_text(text, &model));
  ogive_text_free(text);
  OK(ogive_data_read(&path, 1, model, NULL, &data));
  expect_shares(model, data, 9);
  OK(ogive_evaluation_report(model, data, NULL, OGIVE_JSON, &text));
  CHECK(strstr(text, "0.75"));
  ogive_text_free(text);

  CHECK(remove(path) == 0 && remove("capi.json") == 0 && remove("capi.onnx") == 0);
  ogive_model_free(model);
  ogive_data_free(data);
  ogive_options_free(options);
}

static void columns_are_a_table(void) {
  const char* const plans[] = {"basic", "plus"};
  const OgiveColumn columns[] = {{"plan", ogive_row_major(kX, OGIVE_FLOAT64, 8, 1), plans, 2},
                                 {"left", ogive_row_major(kY, OGIVE_INT32, 8, 1), NULL, 0}};
  OgiveData* data;
  OK(ogive_data_from_columns(columns, 2, &data));
  OgiveModel* model = trained(data, "label=left model=bayes smoothing=0");
  expect_shares(model, data, 8);
  ogive_model_free(model);
  ogive_data_free(data);
}

static void given_weights_predict(void) {
  const double weight = log(8);
  const double intercept = -log(2);
  OgiveModel* model;
  OK(ogive_model_from_weights("logistic", &weight, &intercept, 1, 1, &model));
  OgiveData* data = two_by_two();
  expect_shares(model, data, 8);
  OgiveMetrics metrics;
  FAILS(ogive_evaluate(model, data, NULL, &metrics), OGIVE_BAD_INPUT, "row 1");
  ogive_data_free(data);
  ogive_model_free(model);
}

void test_tables(void) {
  files_go_in_and_out();
  columns_are_a_table();
  given_weights_predict();
}
