// A model's predictions on a grid over one or two features, drawn as level sets.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "engine/data/owned_matrix.h"
#include "engine/report/html/contour.h"
#include "engine/report/html/figures.h"

namespace ogive::html {
namespace {

constexpr double kMostNodes = 90;
constexpr double kLeastNodes = 12;
constexpr double kMostNanoseconds = 1.2e8;
constexpr Index kMostShadedClasses = 30;
constexpr Index kLeastTaggedNodes = 60;
// Stands for a logarithm of 0, since contours need finite values.
constexpr double kLeastLogarithm = -1e12;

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

// A sparse row for each node, which holds only the features of the plane.
OwnedMatrix grid_rows(const std::vector<Feature>& features, const std::vector<Nodes>& nodes,
                      Index columns) {
  const Index across = std::ssize(nodes[0].values);
  OwnedMatrix rows{across * std::ssize(nodes[1].values), columns};
  for (Index row = 0; row < rows.rows; ++row) {
    rows.starts.push_back(std::ssize(rows.values));
    for (std::size_t axis = 0; axis < features.size(); ++axis) {
      const Feature& feature = features[axis];
      const double value = nodes[axis].values[axis == 0 ? row % across : row / across];
      const Index term =
          feature.first_level < 0 ? 0 : static_cast<Index>(value) - feature.first_level;
      if (term < 0) continue;
      rows.indices.push_back(static_cast<std::int32_t>(feature.first + term));
      rows.values.push_back(feature.first_level < 0 ? value : 1);
    }
  }
  rows.starts.push_back(std::ssize(rows.values));
  return rows;
}

// Row-major, with a row for each node: log-probabilities, or the targets.
Vector predict_grid(const TrainedModel& model, const Plane& plane,
                    const std::vector<Feature>& features, const std::vector<Nodes>& nodes,
                    const Census& census) {
  const Predictor& predictor = *model.predictor;
  const OwnedMatrix rows = grid_rows(features, nodes, predictor.columns());
  MatrixView x = rows.view();
  PredictOptions options{.runtime = {.threads = 1}};
  Vector others;
  if (predictor.bayes() == nullptr) {
    // What the other terms add at their means is an offset that all nodes share.
    const Coefficients& coefficients = *predictor.coefficients();
    Vector means = census.means;
    for (const Feature& feature : features)
      std::fill_n(means.begin() + feature.first, feature.count, 0);
    for (auto row = coefficients.weights.begin(); row != coefficients.weights.end();
         row += std::ssize(means)) {
      others.push_back(std::inner_product(means.begin(), means.end(), row, 0.0));
    }
    options.offsets = MatrixView::strided(others.data(), x.rows, std::ssize(others), 0, 1);
  } else if (!plane.sparse) {
    others.assign(x.rows * x.columns, std::numeric_limits<double>::quiet_NaN());
    kernels::for_each_entry(x, {0, x.rows}, [&](Index row, Index column, double value) {
      others[row * x.columns + column] = value;
    });
    x = MatrixView::row_major(others.data(), x.rows, x.columns);
  }
  Vector values(x.rows * predictor.outputs());
  if (model.classes.empty()) {
    predictor.predict(x, {values.data(), predictor.outputs(), 1}, options);
  } else {
    predictor.predict_logarithms(x, {values.data(), predictor.outputs(), 1}, options);
    for (double& value : values) value = std::max(value, kLeastLogarithm);
  }
  return values;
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
  Vector second(size, kLeastLogarithm);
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
    if (count > kColours && won >= kLeastTaggedNodes) tags.emplace_back(centre, k);
  }
  chart.cloud(plane.dots);
  chart.outline(edges, count > 2 ? "ink thin" : "ink");
  for (const auto& [centre, k] : tags) chart.tag(centre, classes[k]);
}

}  // namespace

std::string surface_of(const TrainedModel& model, const Plane& plane, const Census& census,
                       double effort) {
  if (plane.dots.empty()) return "";
  const bool fills = model.predictor->bayes() != nullptr && !plane.sparse;
  const double cost =
      prediction_nanoseconds(model, fills ? static_cast<double>(model.predictor->columns()) : 20);
  const double count = std::min(std::sqrt(effort * kMostNanoseconds / cost), kMostNodes);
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
  const Vector values = predict_grid(model, plane, features, nodes, census);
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
         plane.caption;
}

std::string others_caption(const TrainedModel& model, const Plane& plane) {
  Index own = 0;
  for (const Feature& feature : plane.features) own += find_feature(model, feature.name).count;
  if (own == model.predictor->columns()) return "";
  if (model.predictor->bayes() != nullptr) {
    return plane.sparse ? "The other features are held at 0."
                        : "The other features are marginalised.";
  }
  return "The other features are held at their means.";
}

}  // namespace ogive::html
