#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

#include "check.h"

static void a_full_disk_leaves_the_earlier_file(void) {
  const char* path = "capi-kept.json";
  OgiveData* data = two_by_two();
  OgiveModel* model = trained(data, "prior=none");
  OK(ogive_model_save(model, path));

  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  const struct rlimit full = {20, usual.rlim_max};
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const OgiveStatus saved = ogive_model_save(model, path);
  const OgiveStatus exported = ogive_model_export(model, "onnx", path);
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK(saved == OGIVE_FILE_ERROR);
  FAILS(exported, OGIVE_FILE_ERROR, "File too large");

  ogive_model_free(model);
  OK(ogive_model_load(path, &model));
  double p[16];
  OK(ogive_predict(model, data, NULL, p, 16));
  NEAR(p[15], .8);
  ogive_model_free(model);
  ogive_data_free(data);
  remove(path);
}

void test_faults(void) { a_full_disk_leaves_the_earlier_file(); }
