// A label column's classes.
#pragma once

#include <ogive/table.h>

#include <string>
#include <vector>

#include "engine/table/training_rows.h"

namespace ogive {

/// Unless the label is to be taken as it is, throws `InputError` for one that is continuous or
/// holds what looks like a slip.
std::vector<std::string> learn_classes(const TrainingRows& training, const CountedLevels& label,
                                       Notes& notes);

}  // namespace ogive
