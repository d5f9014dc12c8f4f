// The weights and the losses as the prior weakens.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/report/html/figures.h"
#include "engine/report/largest.h"
#include "engine/report/sections.h"
#include "engine/workflow/regression_prior.h"

namespace ogive::html {
namespace {

constexpr Index kMostWeights = 60;
constexpr Index kNamedWeights = 8;
constexpr std::size_t kMostFits = 100;

// Positions in rising order of C, thinned evenly.
template <class Item, class GetC>
std::vector<std::size_t> by_c(const std::vector<Item>& items, const GetC& c_of) {
  std::vector<std::size_t> order;
  for (std::size_t at = 0; at < items.size(); at += 1 + (items.size() - 1) / kMostFits)
    order.push_back(at);
  std::ranges::sort(order, {}, [&](std::size_t at) { return c_of(items[at]); });
  return order;
}

double c_of(const TrainedModel& model) { return given_c(model.options).value_or(1); }

// With a rule at the model's own C.
Chart chart_of(Scale x, const Scale& y, double c) {
  x.include(c);
  Chart chart(x.padded(0.02), y.padded());
  chart.line({{c, chart.y().low}, {c, chart.y().high}}, "ink dash thin");
  return chart;
}

const Scale kStrength{.title = "C (a weaker prior to the right)", .logarithmic = true};

std::string weights_figure(const Training& training, const Census& census) {
  if (training.path.empty()) return "";
  const std::vector<std::size_t> order = by_c(training.path, c_of);
  const Coefficients& last = *training.path[order.back()].predictor->coefficients();
  const Index columns = last.columns();
  const Vector units = effect_units(training.model, census, columns);
  const std::vector<Index> weights =
      largest_positions(std::ssize(last.weights), kMostWeights,
                        [&](Index at) { return std::abs(last.weights[at] * units[at % columns]); });
  const Index count = std::ssize(weights);

  Scale x = kStrength;
  Scale y{census.deviations.empty() ? "Weight" : "Effect", 0, 0};
  std::vector<Points> lines(count);
  for (const std::size_t fit : order) {
    const Vector& own = training.path[fit].predictor->coefficients()->weights;
    for (Index at = 0; at < count; ++at) {
      lines[at].push_back(
          {c_of(training.path[fit]), own[weights[at]] * units[weights[at] % columns]});
      x.include(lines[at].back().x);
      y.include(lines[at].back().y);
    }
  }
  Chart chart = chart_of(x, y, c_of(training.model));
  const Texts terms = training.model.term_names();
  const Texts outputs = training.model.output_names();
  std::vector<Key> legend(std::min(count, kNamedWeights));
  for (Index at = count - 1; at >= 0; --at) {
    Key key{at < kNamedWeights ? series_style(at) : "soft dim", terms[weights[at] % columns]};
    if (last.outputs() > 1) key.text += fmt::format(" ({})", outputs[weights[at] / columns]);
    chart.line(lines[at], key.style, key.text);
    if (at < kNamedWeights) legend[at] = key;
  }
  return figure_of(
      "Weights", chart.svg("Each weight against C"), legend,
      fmt::format("{} as under Coefficients. The dashed rule is the model's C.",
                  count < std::ssize(last.weights) ? fmt::format("The {} largest effects,", count)
                                                   : "Effects are"));
}

std::string loss_figure(const Training& training, const std::optional<Evaluation>& test) {
  Scale x = kStrength;
  Scale y{loss_name(training.model)};
  const auto add = [&](Points& points, Point point) {
    points.push_back(point);
    x.include(point.x);
    y.include(point.y);
  };
  Points trained;
  Points tested;
  for (const std::size_t at : by_c(training.path, c_of)) {
    const TrainedModel& fit = training.path[at];
    if (fit.training_metrics) add(trained, {c_of(fit), loss_of(*fit.training_metrics)});
    if (test && at < test->along_path.size())
      add(tested, {c_of(fit), loss_of(test->along_path[at])});
  }
  Points held_out;
  Points band;
  Points above;
  for (const std::size_t at : by_c(training.held_out, [](const HeldOut& one) { return one.c; })) {
    const HeldOut& one = training.held_out[at];
    if (!one.c || training.held_out.size() < 2) break;
    add(held_out, {*one.c, one.loss});
    add(band, {*one.c, one.loss - one.standard_error});
    add(above, {*one.c, one.loss + one.standard_error});
  }
  band.insert(band.end(), above.rbegin(), above.rend());

  Chart chart = chart_of(x, y, c_of(training.model));
  chart.area({band}, "c2 wash");
  std::vector<Key> legend;
  const auto draw = [&](const Points& points, const Key& key) {
    if (points.empty()) return;
    chart.line(points, key.style, key.text);
    legend.push_back(key);
  };
  draw(trained, {"c0", "Train"});
  draw(tested, {"c1", "Test"});
  draw(held_out, {"c2", "Cross-validation, ± one standard error"});
  if (legend.empty()) return "";
  return figure_of("Loss", chart.svg("The loss against C"), legend,
                   fmt::format("The dashed rule is the model's C = {:.4g}.", c_of(training.model)));
}

}  // namespace

std::string path_gallery(const Training& training, const std::optional<Evaluation>& test,
                         const Census& census) {
  return gallery(weights_figure(training, census) + loss_figure(training, test));
}

}  // namespace ogive::html
