#include "engine/solvers/sample_start.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/vector_algebra.h"
#include "engine/solvers/line_search.h"

namespace ogive {
namespace {

// Each sample is at most this many times smaller than the next, and at least that many.
constexpr Index kMostThinning = 16;
constexpr Index kLeastThinning = 4;
// With fewer rows for each parameter, a sample's optimum is too far from the whole one's.
constexpr Index kRowsPerParameter = 30;
constexpr Index kLeastRows = 1000;
constexpr int kMostSteps = 12;

}  // namespace

std::optional<SampleStart> start_from_samples(const Objective& objective, const Vector& x) {
  const Traits& traits = objective.traits();
  const Index every =
      std::min(kMostThinning, traits.rows / std::max(kRowsPerParameter * traits.size, kLeastRows));
  const auto sample = every >= kLeastThinning ? objective.sample(every) : nullptr;
  if (!sample || sample->cost(Detail::sampled) > 20 * objective.cost(Detail::none)) {
    return std::nullopt;
  }
  const VectorAlgebra algebra(objective.executor());
  const std::optional<SampleStart> coarser = start_from_samples(*sample, x);
  Point point = sample->evaluate(coarser ? coarser->x : x, {Detail::sampled, true});
  if (!point.curvature) return std::nullopt;
  // A sample's optimum is off by about half a row's loss for each parameter; no use going further.
  const double rows_per_parameter =
      static_cast<double>(sample->traits().rows) / static_cast<double>(traits.size);
  std::shared_ptr<const Curvature> curvature;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    if (point.curvature) curvature = point.curvature;
    const Vector step = full_step(objective, *curvature, point.gradient);
    const double gap = -algebra.dot(point.gradient, step) / 2;
    if (gap < 0.2 * point.value / rows_per_parameter) break;
    const bool far = gap > 0.03 * point.value || (steps > 0 && !point.curvature);
    std::optional<Point> next = line_search(
        *sample, point, step, {.curvature = {far ? Detail::sampled : Detail::none, true}});
    if (!next) break;
    point = std::move(*next);
  }
  return SampleStart{std::move(point.x), point.value * static_cast<double>(every)};
}

}  // namespace ogive
