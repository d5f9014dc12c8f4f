// Curvature that one fit leaves for the next, where only the prior's strength changes between them.
#pragma once

#include <vector>

#include "engine/runtime/buffer.h"

namespace ogive {

/// None of it includes the prior's share.
struct Recall {
  Vector diagonal;
  /// The Hessian among the parameters listed, row-major.
  std::vector<Index> gathered;
  Vector hessian;
  /// How far the objective has fallen, over all fits, since each was taken.
  double fall_since_diagonal = 0;
  double fall_since_hessian = 0;
  /// Steps with this Hessian that gained little.
  double slow_steps = 0;
};

}  // namespace ogive
