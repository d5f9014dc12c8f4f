#include "engine/solvers/proximal_model.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "engine/runtime/random.h"

namespace ogive {
namespace {

TEST(ProximalModel, ASearchEndsWhereItsNumbersOverflow) {
  const Executor executor({.threads = 1});
  Random random(1);
  const auto draw = [&] {
    return std::array{1.0, -1.0, 1e-300, 1e150, 1e308, -1e308}[random.below(6)];
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const double between = draw();
    const Vector hessian = {std::abs(draw()), between, between, std::abs(draw())};
    const ProximalModel model{.x = {draw(), draw()},
                              .gradient = {draw(), draw()},
                              .terms = {Vector(2, 1), Vector(2, -kInfinity), Vector(2, kInfinity)},
                              .diagonal = {hessian[0], hessian[3]},
                              .hessian = hessian};
    EXPECT_EQ(minimise_model(model, VectorAlgebra(executor), 1).z.size(), 2);
  }
}

}  // namespace
}  // namespace ogive
