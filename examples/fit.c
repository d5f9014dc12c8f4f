// Fits logistic regression to C arrays, and predicts.
#include <ogive/c_api.h>
#include <stdio.h>
#include <stdlib.h>

static void check(OgiveStatus status) {
  if (status == OGIVE_OK) return;
  fprintf(stderr, "%s\n", ogive_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  // Of three students who did not revise, one passed; of five who did, four.
  const double revised[] = {0, 0, 0, 1, 1, 1, 1, 1};
  const int32_t passed[] = {1, 0, 0, 1, 1, 1, 1, 0};
  const OgiveArrays arrays = {.x = ogive_row_major(revised, OGIVE_FLOAT64, 8, 1),
                              .y = ogive_row_major(passed, OGIVE_INT32, 8, 1)};
  OgiveData* data;
  check(ogive_data_from_arrays(&arrays, &data));

  OgiveOptions* options;
  check(ogive_options_create(&options));
  check(ogive_options_set(options, "prior", "none"));

  OgiveModel* model;
  OgiveModelInfo info;
  check(ogive_train(data, options, &model));
  check(ogive_model_info(model, &info));
  printf("intercept %.6f, slope %.6f\n", info.intercepts[0], info.weights[0]);

  double p[8][2];
  check(ogive_predict(model, data, NULL, &p[0][0], 16));
  printf("P(pass) is %.6f without revising and %.6f with\n", p[0][1], p[7][1]);

  ogive_model_free(model);
  ogive_options_free(options);
  ogive_data_free(data);
  return EXIT_SUCCESS;
}
