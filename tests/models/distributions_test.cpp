#include "engine/models/distributions.h"

#include <gtest/gtest.h>

#include <cmath>

namespace ogive {
namespace {

TEST(Distributions, QuantilesHoldWhereAShapeVanishes) {
  // Beta(a, 1) has the distribution function x^a.
  EXPECT_NEAR(beta_interval(0.01, 1, 0.025).upper, std::pow(0.975, 100), 1e-14);
  for (const double tiny : {5e-324, 1e-300, 1e-20, 1e-5}) {
    EXPECT_EQ(student_quantile(tiny, 0.025), HUGE_VAL);
    EXPECT_EQ(gamma_interval(tiny, 0.025).upper, 0);
    EXPECT_EQ(beta_interval(tiny, 1, 0.025).upper, 0);
    EXPECT_EQ(beta_interval(1, tiny, 0.025).lower, 1);
    const Quantiles both = beta_interval(tiny, tiny, 0.025);
    EXPECT_EQ(both.lower, 0);
    EXPECT_EQ(both.upper, 1);
  }
}

}  // namespace
}  // namespace ogive
