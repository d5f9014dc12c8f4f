// A model's predictions on a grid over one or two features, drawn as level sets.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/report/html/contour.h"
#include "engine/report/html/figures.h"

namespace ogive::html {
namespace {

constexpr double kMostNodes = 90;
constexpr double kLeastNodes = 12;
constexpr double kMostSurfaceNanoseconds = 1.2e8;
constexpr Index kMostShadedClasses = 30;
// A region gets its name if it has one node in this many.
constexpr Index kTaggedShare = 130;

// Where nodes are drawn, and the feature's value at each.
struct Nodes {
  Vector places = {};
  Vector values = {};
};

// A model of counts or of a table has probabilities only for values that can occur.
bool takes_any_value(const TrainedModel& model, const Feature& feature) {
  const BayesModel* bayes = model.predictor->bayes();
  return bayes == nullptr ||
         bayes->state().layout.distributions[feature.first] == Distribution::gaussian;
}

Nodes nodes_along(const Scale& scale, const Vector& seen, bool any_value, Index count) {
  Nodes nodes;
  const auto add = [&](double place, double value) {
    nodes.places.push_back(place);
    nodes.values.push_back(value);
  };
  if (!scale.levels.empty() || (!any_value && std::ssize(seen) <= count / 2)) {
    Vector steps = seen;
    if (!scale.levels.empty()) steps.clear();
    while (steps.size() < scale.levels.size()) steps.push_back(static_cast<double>(steps.size()));
    const double hair = 1e-4 * (scale.high - scale.low);
    for (std::size_t at = 0; at < steps.size(); ++at) {
      add(at == 0 ? scale.low : (steps[at - 1] + steps[at]) / 2 + hair, steps[at]);
      add(at + 1 == steps.size() ? scale.high : (steps[at] + steps[at + 1]) / 2 - hair, steps[at]);
    }
    return nodes;
  }
  for (Index at = 0; at < count; ++at) {
    const double place =
        std::lerp(scale.low, scale.high, static_cast<double>(at) / static_cast<double>(count - 1));
    const auto distance = [&](double value) { return std::abs(value - place); };
    add(place, any_value ? place : std::ranges::min(seen, {}, distance));
  }
  return nodes;
}

void draw_curves(const Vector& values, const Vector& xs, Index outputs, bool classifies,
                 Chart& chart) {
  const Index end = classifies ? std::min(outputs, kMostShadedClasses) : 1;
  if (classifies && outputs == 2)
    chart.line({{xs.front(), 0.5}, {xs.back(), 0.5}}, "soft dash thin");
  for (Index k = classifies && outputs == 2 ? 1 : 0; k < end; ++k) {
    Points points;
    for (Index at = 0; at < std::ssize(xs); ++at) {
      const double value = values[at * outputs + k];
      points.push_back({xs[at], classifies ? std::exp(value) : value});
    }
    chart.line(points, classifies ? series_style(k) : "c1");
  }
}

void draw_bands(const Vector& values, const Vector& xs, const Vector& ys, Index outputs,
                const Plane& plane, Chart& chart) {
  Vector field(xs.size() * ys.size());
  for (std::size_t at = 0; at < field.size(); ++at) field[at] = values[at * outputs];
  chart.area({{{xs[0], ys[0]}, {xs.back(), ys[0]}, {xs.back(), ys.back()}, {xs[0], ys.back()}}},
             "r0");
  std::vector<Points> edges;
  for (std::size_t at = 0; at < plane.levels.size(); ++at) {
    const std::vector<Points> loops = loops_above(xs, ys, field, plane.levels[at]);
    chart.area(loops, plane.legend[at + 1].style);
    edges.insert(edges.end(), loops.begin(), loops.end());
  }
  chart.group("wash");
  chart.outline(edges, "ink dim");
  chart.cloud(plane.dots);
}

void draw_regions(const Vector& values, const Vector& xs, const Vector& ys, const Texts& classes,
                  const Plane& plane, Chart& chart) {
  const Index count = std::ssize(classes);
  const Index size = std::ssize(xs) * std::ssize(ys);
  std::vector<Index> best(size);
  Vector second(size, -HUGE_VAL);
  for (Index at = 0; at < size; ++at) {
    const ConstSpan row = ConstSpan(values).subspan(at * count, count);
    best[at] = std::ranges::max_element(row) - row.begin();
    for (Index k = 0; k < count; ++k) {
      if (k != best[at]) second[at] = std::max(second[at], row[k]);
    }
  }
  std::vector<Points> edges;
  std::vector<std::pair<Point, Index>> tags;
  Vector lead(size);
  Vector odds(size);
  for (Index k = 0; k < count; ++k) {
    const Index won = std::ranges::count(best, k);
    if (won == 0) continue;
    Point centre;
    for (Index at = 0; at < size; ++at) {
      const double own = values[at * count + k];
      lead[at] = own - (best[at] == k ? second[at] : values[at * count + best[at]]);
      // A tie goes to the first.
      if (lead[at] == 0 && best[at] == k) lead[at] = 1e-300;
      odds[at] = count == 2 ? lead[at] : own - std::log(std::max(-std::expm1(own), 1e-17));
      if (best[at] != k) continue;
      centre.x += xs[at % xs.size()] / static_cast<double>(won);
      centre.y += ys[at / xs.size()] / static_cast<double>(won);
    }
    const std::vector<Points> loops = loops_above(xs, ys, lead, 0);
    const std::string style = series_style(k % kColours) + " tint";
    chart.area(loops, style);
    for (const double p : {0.6, 0.7, 0.8, 0.9}) {
      chart.area(loops_above(xs, ys, odds, std::log(p / (1 - p))), style);
    }
    if (count > 2 || k == 1) edges.insert(edges.end(), loops.begin(), loops.end());
    if (count > kColours && won * kTaggedShare >= size) tags.emplace_back(centre, k);
  }
  chart.cloud(plane.dots);
  chart.outline(edges, count > 2 ? "ink thin" : "ink");
  for (const auto& [centre, k] : tags) chart.tag(centre, classes[k]);
}

}  // namespace

std::string surface_of(const TrainedModel& model, const Plane& plane, double effort) {
  if (plane.dots.empty()) return "";
  const bool fills = model.predictor->bayes() != nullptr && !plane.sparse;
  const double cost =
      prediction_nanoseconds(model, fills ? static_cast<double>(model.predictor->columns()) : 20);
  const double count = std::min(std::sqrt(effort * kMostSurfaceNanoseconds / cost), kMostNodes);
  if (count < kLeastNodes) return note("The model is too large to draw.");

  std::vector<Feature> features;
  std::vector<Nodes> nodes;
  for (const Feature& shared : plane.features) {
    // Compared models number their terms differently.
    const Feature& own = features.emplace_back(find_feature(model, shared.name));
    if (own.levels != shared.levels) return note("This model reads the features differently.");
    nodes.push_back(nodes_along(plane.scales[nodes.size()], plane.values[nodes.size()],
                                takes_any_value(model, own), static_cast<Index>(count)));
  }
  nodes.resize(2, {{0}, {0}});
  Points places;
  for (const double y : nodes[1].values) {
    for (const double x : nodes[0].values) places.push_back({x, y});
  }
  const Vector values = predict_over(plane, model, features, places);
  const Index outputs = model.predictor->outputs();
  Chart chart(plane.scales[0], plane.scales[1]);
  if (features.size() == 1) {
    chart.cloud(plane.dots);
    draw_curves(values, nodes[0].places, outputs, !model.classes.empty(), chart);
  } else if (model.classes.empty()) {
    draw_bands(values, nodes[0].places, nodes[1].places, outputs, plane, chart);
  } else {
    draw_regions(values, nodes[0].places, nodes[1].places, model.classes, plane, chart);
  }
  return chart.svg("The model's predictions over the rows");
}

std::string surface_caption(const TrainedModel& model, const Plane& plane) {
  if (plane.features.size() == 1) return plane.caption;
  if (model.classes.empty()) {
    return "The bands show the prediction and the dots the actual value, in the same colours. " +
           plane.caption;
  }
  return "The line is the decision boundary. Shading deepens where a class's probability passes "
         "0.6, 0.7, 0.8 and 0.9. " +
         std::string(plane.legend.empty() ? "The colours repeat. " : "") + plane.caption;
}

}  // namespace ogive::html
