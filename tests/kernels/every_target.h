// A fixture that runs each test on every instruction set that this CPU has.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace ogive::testing {

class EveryTarget : public ::testing::TestWithParam<std::int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace ogive::testing

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a type.
#define OGIVE_ON_EVERY_TARGET(Suite)                                                 \
  using Suite = ogive::testing::EveryTarget;                                         \
  INSTANTIATE_TEST_SUITE_P(Targets, Suite,                                           \
                           ::testing::ValuesIn(hwy::SupportedAndGeneratedTargets()), \
                           [](const auto& target) { return hwy::TargetName(target.param); })
// NOLINTEND(bugprone-macro-parentheses)
