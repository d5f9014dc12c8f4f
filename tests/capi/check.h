// Checks that report and go on, and the fixtures that the tests share.
#pragma once

#include <math.h>
#include <ogive/c_api.h>
#include <stddef.h>
#include <string.h>

void check(int passed, const char* what, const char* file, int line);

#define CHECK(condition) check((condition) != 0, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == OGIVE_OK)
#define NEAR(value, expected) CHECK(fabs((value) - (expected)) < 1e-6)
#define FAILS(call, status, word) CHECK((call) == (status) && strstr(ogive_last_error(), word))

/// P(y = 1) is 1/3 where x is 0, and 4/5 where it is 1.
extern const double kX[8];
extern const int32_t kY[8];

/// One column of features, with labels that are doubles.
OgiveData* column_data(const double* x, const double* y, int64_t rows);
OgiveData* two_by_two(void);
/// From "name=value name=value".
OgiveOptions* options_from(const char* text);
OgiveModel* trained(const OgiveData* data, const char* options);

void test_arguments(void);
void test_estimates(void);
void test_faults(void);
void test_fits(void);
void test_tables(void);
