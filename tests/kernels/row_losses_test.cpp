// The losses against their definitions in long double, at every size of score.
#include "kernels/row_losses.h"

#include <cmath>

#include "engine/runtime/buffer.h"
#include "engine/runtime/random.h"
#include "kernels/vectors.h"
#include "tests/kernels/every_target.h"

namespace ogive::kernels {
namespace {

struct Form {
  Index outputs;
  bool reference;
  bool weighted;
  bool fractional;
};

void expect_close(double value, long double expected, long double scale) {
  ASSERT_LE(std::abs(value - expected), 1e-13L * std::abs(scale) + 1e-250L) << value;
}

void check_classifier(const Form& form, double spread, Random& random) {
  const Index classes = form.outputs + (form.reference ? 1 : 0);
  const Index size = classes * kBlockStride;
  Vector scores(size);
  Vector shares(size);
  Vector labels(kBlockStride);
  Vector weights(kBlockStride, 1);
  Vector names(classes);
  for (Index k = 0; k < classes; ++k) names[k] = 3.0 * static_cast<double>(k) - 1;
  const Index count = kPadding * (1 + random.below(kBlockRows / kPadding));
  for (Index row = 0; row < count; ++row) {
    Index likeliest = classes - 1;
    for (Index k = 0; k < form.outputs; ++k) {
      scores[k * kBlockStride + row] = spread * (2 * random.uniform() - 1);
    }
    for (Index k = 0; k < classes; ++k) {
      if (scores[k * kBlockStride + row] > scores[likeliest * kBlockStride + row]) likeliest = k;
    }
    // With weights every row is classified correctly, so that the loss is tiny.
    const Index label = form.weighted ? likeliest : random.below(classes);
    labels[row] = names[label];
    shares[label * kBlockStride + row] = form.fractional ? 0.75 : 1;
    if (form.fractional) shares[random.below(classes) * kBlockStride + row] += 0.25;
    if (form.weighted) weights[row] = row % 5 == 0 ? 0 : 3 * random.uniform();
  }
  Vector slopes(size);
  Vector curvatures(size);
  Vector probabilities(size);
  const LossBlock block{count,
                        form.outputs,
                        form.reference,
                        scores.data(),
                        form.fractional ? shares.data() : labels.data(),
                        form.fractional ? nullptr : names.data(),
                        form.weighted ? weights.data() : nullptr,
                        slopes.data(),
                        curvatures.data(),
                        probabilities.data()};
  const double loss = form.outputs == 1 ? logistic_loss(block) : softmax_loss(block);

  long double expected = 0;
  for (Index row = 0; row < count; ++row) {
    for (Index k = 0; k < classes; ++k) {
      // 1 / p - 1, as a sum that has no cancellation.
      const Index at = k * kBlockStride + row;
      long double odds = 0;
      for (Index other = row; other < size; other += kBlockStride) {
        if (other != at) odds += std::exp(static_cast<long double>(scores[other]) - scores[at]);
      }
      expected += weights[row] * shares[at] * std::log1p(odds);
      if (k == form.outputs) continue;
      const long double p = 1 / (1 + odds);
      const long double slope = weights[row] * (shares[at] == 1 ? -odds * p : p - shares[at]);
      expect_close(slopes[at], slope, form.fractional ? 1 : slope);
      expect_close(curvatures[at], weights[row] * odds * p * p, odds * p * p * 3);
    }
  }
  expect_close(loss, expected, expected);
}

OGIVE_ON_EVERY_TARGET(Losses);

TEST_P(Losses, ClassifiersMatchTheirDefinitions) {
  Random random(2);
  for (const double spread : {0.0, 1e-9, 1.0, 40.0, 250.0, 3000.0}) {
    for (const Index outputs : {1, 2, 7}) {
      for (int bits = 0; bits < 8; ++bits) {
        const Form form{outputs, outputs == 1 || (bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
        SCOPED_TRACE(::testing::Message() << spread << ' ' << outputs << ' ' << bits);
        check_classifier(form, spread, random);
      }
    }
  }
}

TEST_P(Losses, ANonFiniteScoreShowsInTheLoss) {
  for (const double bad : {NAN, INFINITY, -INFINITY}) {
    for (const double label : {0.0, 1.0}) {
      Vector scores(2 * kBlockStride);
      scores[3] = bad;
      const Vector labels(2 * kBlockStride, label);
      const Vector names = {0, 1};
      Vector out(4 * kBlockStride);
      LossBlock block{8,
                      1,
                      true,
                      scores.data(),
                      labels.data(),
                      names.data(),
                      nullptr,
                      out.data(),
                      nullptr,
                      out.data() + 2 * kBlockStride};
      EXPECT_FALSE(std::isfinite(logistic_loss(block)));
      EXPECT_FALSE(std::isfinite(squared_loss(block)));
      block.outputs = 2;
      EXPECT_FALSE(std::isfinite(softmax_loss(block)));
    }
  }
}

TEST_P(Losses, SquaredLossOfKnownResiduals) {
  Vector scores(2 * kBlockStride);
  Vector targets(2 * kBlockStride);
  Vector slopes(2 * kBlockStride);
  const Vector weights(kBlockStride, 0.5);
  scores[1] = 3;
  targets[kBlockStride + 7] = 4;
  EXPECT_EQ(squared_loss({8, 2, false, scores.data(), targets.data(), nullptr, weights.data(),
                          slopes.data()}),
            6.25);
  EXPECT_EQ(slopes[1], 1.5);
  EXPECT_EQ(slopes[kBlockStride + 7], -2);
}

TEST_P(Losses, SoftmaxIsStableAtAnyScore) {
  Vector scores(3 * kBlockStride);
  const Vector rows[] = {{-1000, -1001, -1002}, {1e300, 0, -1e300}, {0, -INFINITY, 0}};
  for (Index k = 0; k < 3; ++k) {
    for (Index row = 0; row < 3; ++row) scores[k * kBlockStride + row] = rows[row][k];
  }
  Vector logarithms = scores;
  softmax(scores.data(), 3, 8);
  log_softmax(logarithms.data(), 3, 8);
  const Vector expected[] = {{0.665241, 0.244728, 0.090031}, {1, 0, 0}, {0.5, 0, 0.5}};
  for (Index k = 0; k < 3; ++k) {
    for (Index row = 0; row < 3; ++row) {
      EXPECT_NEAR(scores[k * kBlockStride + row], expected[row][k], 5e-7);
      EXPECT_NEAR(std::exp(logarithms[k * kBlockStride + row]), expected[row][k], 5e-7);
    }
  }
  EXPECT_EQ(logarithms[2 * kBlockStride + 1], -2e300);
  EXPECT_EQ(scores[kBlockStride + 2], 0);
}

TEST_P(Losses, VectorArithmeticIsExactOnIntegers) {
  for (Index count = 0; count < 80; ++count) {
    Vector rising(count);
    for (Index at = 0; at < count; ++at) rising[at] = static_cast<double>(at + 1);
    Vector tripled = rising;
    add_scaled(2, rising.data(), tripled.data(), count);
    EXPECT_EQ(dot(rising.data(), tripled.data(), count), count * (count + 1) * (2 * count + 1) / 2);
  }
}

}  // namespace
}  // namespace ogive::kernels
