// Whether some columns, in combination, separate the classes.
//
// Under weights d, a row has a margin m over each other class. There is no finite optimum exactly
// where some d has no negative margin and a positive one (Albert and Anderson, "On the existence of
// maximum likelihood estimates in logistic regression models", 1984). So for rising M, minimise
//
//   sum (m - 1)^2 + M min(m, 0)^2
//
// by Newton's method. The margins tend to the projection of all ones on the cone m >= 0, which is
// zero or else has a margin of 1 or more. Unlike the likelihood, this has a finite optimum, and it
// needs no number for each row.
#pragma once

#include <cstdint>

#include "engine/objectives/regression/problem.h"

namespace ogive::inference {

struct Separability {
  enum class Answer : std::uint8_t { no, yes, unknown };
  Answer answer = Answer::unknown;
  /// With `yes`: how much each of the columns adds to the margins.
  Vector sizes = {};
};

/// Takes its cost, reckoned from the data's shape, off `nanoseconds`, and gives up once they are
/// spent.
Separability separability(const regression::Problem& problem, const std::vector<Index>& columns,
                          bool intercept, double& nanoseconds);

}  // namespace ogive::inference
