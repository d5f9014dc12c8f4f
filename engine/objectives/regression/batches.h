// A regression's mini-batches. On sparse data, one costs only its rows' stored values.
#pragma once

#include <memory>

#include "engine/objectives/regression/problem.h"

namespace ogive::regression {

/// Holds on to `problem`.
std::unique_ptr<Batches> make_batches(const Problem& problem);

}  // namespace ogive::regression
