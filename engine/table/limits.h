// Input past these is refused. docs/data.md states them.
#pragma once

#include <ogive/matrix_view.h>

#include <cstdint>
#include <limits>

namespace ogive {

constexpr Index kMostLineBytes = Index{256} << 20;
constexpr Index kMostTableColumns = 1'000'000;
constexpr Index kMostLevels = 100'000'000;
constexpr Index kMostClasses = 10'000;
constexpr Index kMostTerms = std::numeric_limits<std::int32_t>::max();
constexpr Index kMostFeatureIndex = std::numeric_limits<std::uint32_t>::max();
/// Compressed input may grow to this size, or else by this factor.
constexpr Index kFreelyUnpackedBytes = Index{1} << 30;
constexpr Index kMostUnpackedRatio = 500;

}  // namespace ogive
