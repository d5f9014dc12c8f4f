// What a prediction writes, for every family.
#pragma once

#include <ogive/runtime_options.h>

#include <span>

#include "python/native/arrays.h"

namespace ogive::python {

/// Python passes these as plain numbers, which cost less than an enumeration's members.
enum class Output : int { scores, probabilities, log_probabilities, labels };

/// Where `write_class_positions` writes to an array of any 8-byte type.
std::span<Index> positions_in(const Borrowed& out, Index rows);
/// Replaces each position with that entry of `classes`, which has the type of the array.
void look_up_labels(std::span<Index> positions, const MatrixView& classes, Index class_count,
                    const RuntimeOptions& runtime);

}  // namespace ogive::python
