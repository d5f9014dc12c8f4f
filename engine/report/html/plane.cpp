// The axes and the points under a surface.
#include "engine/report/html/plane.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/runtime/random.h"

namespace ogive::html {
namespace {

constexpr Index kMostDots = 1500;
// Of the records that other features' trends are fitted to.
constexpr Index kMostTrendNumbers = 300'000;
// Values this few would hide each other, so they are spread.
constexpr Index kMostJitteredValues = 25;
constexpr Index kBands = 10;

// `values` rise. A few far outliers must not squash all the rest.
Scale range_of(const Vector& values, std::string title) {
  Scale scale{std::move(title)};
  if (values.empty()) return scale;
  const double low = values[values.size() / 100];
  const double high = values[values.size() - 1 - values.size() / 100];
  const double reach = high > low ? (high - low) / 2 : HUGE_VAL;
  scale.include(*std::ranges::lower_bound(values, low - reach));
  scale.include(*(std::ranges::upper_bound(values, high + reach) - 1));
  return scale;
}

template <class Value>
Vector sorted(const std::vector<Index>& rows, const Value& value) {
  Vector values;
  for (const Index at : rows) {
    if (!std::isnan(value(at))) values.push_back(value(at));
  }
  std::ranges::sort(values);
  return values;
}

// Returns how far points may be moved along the axis.
double add_axis(const Feature& feature, Vector values, Plane& plane) {
  const bool numbered = feature.name.find_first_not_of("0123456789") == std::string::npos;
  Scale scale = range_of(values, numbered ? "Feature " + feature.name : feature.name);
  const bool repeats = values.size() > 2 * kMostJitteredValues;
  values.erase(std::unique(values.begin(), values.end()), values.end());
  double jitter =
      repeats && std::ssize(values) <= kMostJitteredValues && values.size() > 1 ? HUGE_VAL : 0;
  for (std::size_t at = 1; at < values.size(); ++at) {
    jitter = std::min(jitter, 0.3 * (values[at] - values[at - 1]));
  }
  scale.whole =
      std::ranges::all_of(values, [](double value) { return value == std::round(value); });
  scale.dates = feature.dates;
  scale.low -= jitter;
  scale.high += jitter;
  scale = scale.padded();
  std::erase_if(values, [&](double value) { return value < scale.low || value > scale.high; });
  if (!feature.levels.empty()) {
    scale.levels = feature.levels;
    scale.low = -0.5;
    scale.high = static_cast<double>(feature.levels.size()) - 0.5;
    jitter = 0.35;
  }
  plane.scales.push_back(std::move(scale));
  plane.values.push_back(std::move(values));
  return jitter;
}

// A regression's colours, which may be fewer than the style sheet has.
std::string band_style(const Plane& plane, double value) {
  const Index band = std::ranges::upper_bound(plane.levels, value) - plane.levels.begin();
  return fmt::format("r{}", band * (kBands - 1) / std::max<Index>(std::ssize(plane.levels), 1));
}

void add_bands(const Scale& target, Plane& plane) {
  std::vector<Tick> ticks = target.padded(-0.05).ticks(kBands - 1);
  if (std::ssize(ticks) >= kBands) ticks.pop_back();
  for (const Tick& tick : ticks) plane.levels.push_back(tick.value);
  plane.legend.push_back(
      {"r0", ticks.empty() ? target.title : target.title + " under " + ticks[0].label});
  for (std::size_t at = 0; at < ticks.size(); ++at) {
    plane.legend.push_back(
        {band_style(plane, ticks[at].value),
         ticks[at].label + (at + 1 < ticks.size() ? " to " + ticks[at + 1].label : " and over")});
  }
}

// Thinned at random, since a file may repeat itself at any interval.
Sample complete_records(const Sample& sample, const std::vector<Index>& drawn) {
  Sample kept{sample.targets, sample.outputs};
  const double share = kMostTrendNumbers / static_cast<double>(sample.records.size());
  Random random(1);
  const auto keep = [&](Index at) {
    if (std::isnan(sample.feature(at, 0) + sample.feature(at, 1))) return;
    const auto first = sample.records.begin() + at * sample.stride();
    kept.records.insert(kept.records.end(), first, first + sample.stride());
  };
  for (Index at = 0; at < sample.size(); ++at) {
    if (random.uniform() < share) keep(at);
  }
  if (kept.records.empty()) std::ranges::for_each(drawn, keep);
  return kept;
}

}  // namespace

Plane lay_out(const TrainedModel& model, const Sample& sample, std::vector<Feature> features) {
  Plane plane{std::move(features)};
  if (plane.features.empty()) return plane;
  const bool classifies = !model.classes.empty();
  const bool flat = plane.features.size() == 1;
  const std::vector<Index> drawn = sample.to_draw(kMostDots, classifies);
  plane.rows = complete_records(sample, drawn);
  Vector jitters;
  for (Index axis = 0; axis < std::ssize(plane.features); ++axis) {
    const auto value = [&](Index at) { return sample.feature(at, axis); };
    jitters.push_back(add_axis(plane.features[axis], sorted(drawn, value), plane));
  }
  if (classifies) {
    for (Index k = 0; k < sample.outputs && sample.outputs <= kColours; ++k) {
      plane.legend.push_back({series_style(k), model.classes[k]});
    }
    if (flat) plane.scales.push_back({"Probability", -0.09, 1.09});
  } else {
    const Scale target = range_of(sorted(drawn, [&](Index at) { return sample.label(at); }),
                                  model.encoder ? model.output_names()[0] : "Target");
    if (flat) plane.scales.push_back(target.padded(0.1));
    if (!flat) add_bands(target, plane);
  }

  for (Key& key : plane.legend) key.style += " dot";

  Random random(0);
  const auto noise = [&](double reach) { return reach * (2 * random.uniform() - 1); };
  for (const Index at : drawn) {
    // With one feature, the second of two classes lies along the top, and others along the bottom.
    const double rug = sample.outputs == 2 && sample.label(at) == 1 ? 1.045 : -0.045;
    const Point point{sample.feature(at, 0) + noise(jitters[0]),
                      !flat        ? sample.feature(at, 1) + noise(jitters[1])
                      : classifies ? rug + noise(0.025)
                                   : sample.label(at)};
    const auto within = [](const Scale& scale, double value) {
      return value >= scale.low && value <= scale.high;
    };
    if (!within(plane.scales[0], point.x) || !within(plane.scales[1], point.y)) continue;
    plane.dots.push_back({point, classifies ? series_style(sample.class_of(at) % kColours)
                                 : flat     ? "c0"
                                            : band_style(plane, sample.label(at))});
  }
  const Index dots = std::ssize(plane.dots);
  plane.caption = dots >= sample.source_rows
                      ? "Each dot is a row"
                      : fmt::format("The dots are {} of the {} rows", grouped(dots),
                                    grouped(sample.source_rows));
  if (std::ranges::max(jitters) > 0) plane.caption += ", spread a little where values repeat";
  if (dots < std::ssize(drawn))
    plane.caption += "; those with a missing or far-out value are left out";
  plane.caption += ". ";
  return plane;
}

}  // namespace ogive::html
