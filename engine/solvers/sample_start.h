// A start from the optimum of a small sample of the rows, itself started from a smaller one. The
// many early iterations then cost a fraction of one pass. It changes the route, never the optimum.
#pragma once

#include <optional>

#include "engine/objectives/objective.h"

namespace ogive {

struct SampleStart {
  Vector x;
  /// The value that the sample foretells for all rows.
  double value;
};

/// Returns nothing where the rows are too few for this to pay.
std::optional<SampleStart> start_from_samples(const Objective& objective, const Vector& x);

}  // namespace ogive
