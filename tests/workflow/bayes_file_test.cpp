#include <ogive/model_file.h>

#include "tests/bayes/samples.h"

namespace ogive::samples {
namespace {

BayesModel saved_and_loaded(const BayesModel& model) {
  std::string text;
  write_model(trained_model(model), [&](std::string_view piece) {
    text += piece;
    return true;
  });
  return *parse_model(text).predictor->bayes();
}

TEST(BayesModelFile, KeepsEveryBitAndGoesOnLearning) {
  const Rows rows = with_gaps(mixed_rows(200, 3), 0.05);
  const Rows more = mixed_rows(50, 3, 2);
  BayesOptions unsmoothed = kMixed;
  unsmoothed.smoothing = {0};
  unsmoothed.class_priors = {1, 0, 3};
  unsmoothed.min_levels = {20};
  for (const BayesOptions& options :
       {BayesOptions{}, {.binarize = 1}, unsmoothed, kQuadratic, kSharedDiagonal, kJoint}) {
    const BayesModel model = rows.fit(options);
    const BayesModel loaded = saved_and_loaded(model);
    EXPECT_EQ(probabilities(loaded, more.view()), probabilities(model, more.view()));
    EXPECT_EQ(probabilities(loaded.updated(more.view(), more.y), rows.view()),
              probabilities(model.updated(more.view(), more.y), rows.view()));
  }
  for (const BayesOptions& options :
       {BayesOptions{.family = BayesFamily::gaussian, .auto_shrinkage = true},
        {.shared = true, .prior_rows = 1, .discriminative = true}}) {
    const BayesModel model = rows.fit(options);
    EXPECT_EQ(probabilities(saved_and_loaded(model), more.view()),
              probabilities(model, more.view()));
  }
}

}  // namespace
}  // namespace ogive::samples
