// Input past these is refused. docs/limits.md states them.
#pragma once

#include <ogive/matrix_view.h>

#include <cstdint>
#include <limits>

namespace ogive {

constexpr Index kMostLineBytes = Index{256} << 20;
constexpr Index kMostTableColumns = 1'000'000;
constexpr Index kMostLevels = 100'000'000;
/// More than this means that the label is a measurement.
constexpr Index kMostClasses = 1 << 16;
constexpr Index kMostTerms = std::numeric_limits<std::int32_t>::max();
constexpr Index kMostFeatureIndex = std::numeric_limits<std::uint32_t>::max();
/// Compressed input may grow to this size, or else by this factor.
constexpr Index kFreelyUnpackedBytes = Index{1} << 30;
constexpr Index kMostUnpackedRatio = 500;

constexpr Index kMostBayesStatistics = Index{1} << 28;
/// Codes beyond this are measurements, not levels.
constexpr Index kMostBayesLevels = 1 << 24;
/// A joint table stores each combination in full.
constexpr Index kMostJointColumns = 2000;

constexpr Index kMostModelFileBytes = Index{64} << 30;
/// Copying or walking a document recurses, and an object finds a key by a linear search.
constexpr Index kMostJsonDepth = 32;
constexpr Index kMostJsonMembers = 1000;

}  // namespace ogive
