// Labels as positions among a few sorted classes.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/block.h"

namespace ogive::kernels {

/// Each class costs a look at every label, so beyond this many a search is faster.
constexpr Index kFewClasses = 8;

/// Writes each label's position, and each class's number of labels. Returns whether every label is
/// one of the classes. `count` is a multiple of `kPadding`.
bool find_classes(const double* labels, Index count, std::span<const double> classes,
                  std::int32_t* positions, double* totals);

}  // namespace ogive::kernels
