// Level sets by marching squares.
#pragma once

#include "engine/report/html/chart.h"
#include "engine/runtime/buffer.h"

namespace ogive::html {

/// Closed loops around the places where `field` is above `level`. It has a row for each of `ys`,
/// with a finite value for each of `xs`, and is taken as linear between them.
std::vector<Points> loops_above(ConstSpan xs, ConstSpan ys, ConstSpan field, double level);

}  // namespace ogive::html
