// Tells one data set from another, however it is stored or shared among ranks.
#pragma once

#include <ogive/train.h>

#include <cstdint>

namespace ogive {

/// One pass. Checkpoints store it, so changing it needs a new checkpoint version.
std::uint64_t fingerprint(const TrainingData& data, const RuntimeOptions& runtime);

}  // namespace ogive
