#include <stdio.h>
#include <stdlib.h>

#include "check.h"

const double kX[8] = {0, 0, 0, 1, 1, 1, 1, 1};
const int32_t kY[8] = {1, 0, 0, 1, 1, 1, 1, 0};

static int failures = 0;

void check(int passed, const char* what, const char* file, int line) {
  if (passed) return;
  printf("%s:%d: %s\n  last error: %s\n", file, line, what, ogive_last_error());
  fflush(stdout);
  ++failures;
}

OgiveData* column_data(const double* x, const double* y, int64_t rows) {
  const OgiveArrays arrays = {.x = ogive_row_major(x, OGIVE_FLOAT64, rows, 1),
                              .y = ogive_row_major(y, OGIVE_FLOAT64, y ? rows : 0, 1)};
  OgiveData* data;
  OK(ogive_data_from_arrays(&arrays, &data));
  return data;
}

OgiveData* two_by_two(void) {
  static const double kSigns[8] = {1, -1, -1, 1, 1, 1, 1, -1};
  return column_data(kX, kSigns, 8);
}

OgiveOptions* options_from(const char* text) {
  OgiveOptions* options;
  OK(ogive_options_create(&options));
  char name[64];
  char value[64];
  for (int used = 0; sscanf(text, " %63[^=]=%63s%n", name, value, &used) == 2; text += used) {
    OK(ogive_options_set(options, name, value));
  }
  return options;
}

OgiveModel* trained(const OgiveData* data, const char* options) {
  OgiveOptions* parsed = options_from(options);
  OgiveModel* model;
  OK(ogive_train(data, parsed, &model));
  ogive_options_free(parsed);
  return model;
}

int main(void) {
  test_fits();
  test_tables();
  test_estimates();
  test_arguments();
  test_faults();
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
