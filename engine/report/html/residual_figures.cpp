#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/models/distributions.h"
#include "engine/report/html/figures.h"

namespace ogive::html {
namespace {

constexpr Index kMostTargets = 4;
constexpr Index kMostResidualDots = 1500;
constexpr Index kMostQuantiles = 300;
constexpr Index kTrendBins = 12;
constexpr Index kLeastTrendRows = 8;

struct Residual {
  double fitted;
  double error;
  double weight;
};
using Residuals = std::vector<Residual>;

struct Spread {
  double weight = 0;
  double mean = 0;
  double deviation = 0;
};

Spread spread_of(std::span<const Residual> rows, double Residual::*field) {
  Spread spread;
  for (const Residual& row : rows) spread.weight += row.weight;
  for (const Residual& row : rows) spread.mean += row.weight / spread.weight * row.*field;
  for (const Residual& row : rows) {
    spread.deviation += row.weight / spread.weight * std::pow(row.*field - spread.mean, 2);
  }
  spread.deviation = std::sqrt(spread.deviation);
  return spread;
}

std::string against_fitted(Residuals all, const Residuals& drawn, const std::string& target) {
  Scale x{"Fitted value"};
  Scale y{"Residual", 0, 0};
  Scale both{"Fitted value"};
  std::vector<Dot> errors;
  std::vector<Dot> actuals;
  for (const Residual& row : drawn) {
    errors.push_back({{row.fitted, row.error}, "c0"});
    actuals.push_back({{row.fitted, row.fitted + row.error}, "c0"});
    x.include(row.fitted);
    y.include(row.error);
    both.include(row.fitted);
    both.include(row.fitted + row.error);
  }
  Scale upright = both = both.padded();
  upright.title = target;
  Chart actual(both, upright);
  actual.cloud(actuals);
  actual.line({{both.low, both.low}, {both.high, both.high}}, "ink dash thin");

  Chart chart(x.padded(), y.padded());
  chart.cloud(errors);
  chart.line({{chart.x().low, 0}, {chart.x().high, 0}}, "ink dash thin");
  std::ranges::sort(all, {}, &Residual::fitted);
  const Index bins = std::min(kTrendBins, std::ssize(all) / kLeastTrendRows);
  Points means;
  Points below;
  Points above;
  for (Index first = 0, bin = 1; bin <= bins && first < std::ssize(all); ++bin) {
    Index end = std::max(first + 1, bin * std::ssize(all) / bins);
    while (end < std::ssize(all) && all[end].fitted == all[end - 1].fitted) ++end;
    const auto rows = std::span(all).subspan(first, end - first);
    const double fitted = spread_of(rows, &Residual::fitted).mean;
    const Spread spread = spread_of(rows, &Residual::error);
    means.push_back({fitted, spread.mean});
    below.push_back({fitted, spread.mean - spread.deviation});
    above.push_back({fitted, spread.mean + spread.deviation});
    first = end;
  }
  chart.line(means, "c1");
  for (const Points& edge : {below, above}) chart.line(edge, "c1 dash");
  std::vector<Key> legend = {{"c1", "Mean, in bins"}, {"c1 dash", "± one standard deviation"}};
  if (bins < 2) legend.clear();
  return figure_of("Actual and fitted", actual.svg("Actual against fitted values"), {},
                   drawn.size() < all.size() ? fmt::format("The dots are a sample of {} rows.",
                                                           grouped(std::ssize(drawn)))
                                             : "A perfect fit lies on the dashed line.") +
         figure_of("Residuals", chart.svg("Residuals against fitted values"), legend,
                   "A bend suggests a missing term, and a funnel unequal variance.");
}

// `all` rises by error.
std::string quantile_figure(const Residuals& all, const Spread& spread) {
  Scale x{"Normal quantile"};
  Scale y{"Residual"};
  std::vector<Dot> dots;
  double passed = 0;
  double due = 0;
  const bool thin = std::ssize(all) > kMostQuantiles;
  for (const Residual& row : all) {
    const double share = std::clamp((passed + row.weight / 2) / spread.weight, 1e-15, 1 - 1e-15);
    passed += row.weight;
    if (thin && share < due && &row != &all.back()) continue;
    // Even steps in the log-odds keep the tails.
    due = 1 / (1 + (1 - share) / share * std::exp(-20.0 / kMostQuantiles));
    const double normal = -student_quantile(HUGE_VAL, share);
    dots.push_back({{normal, row.error}, "c0"});
    x.include(normal);
    y.include(row.error);
  }
  const Points line = {{x.low, spread.mean + x.low * spread.deviation},
                       {x.high, spread.mean + x.high * spread.deviation}};
  for (const Point end : line) y.include(end.y);
  Chart chart(x.padded(), y.padded());
  chart.cloud(dots);
  chart.line(line, "ink dash thin");
  return figure_of("Normal Q-Q", chart.svg("Quantiles of the residuals against normal ones"), {},
                   "Normal residuals of the same mean and variance lie on the dashed line.");
}

std::string histogram_figure(const Residuals& all, const Spread& spread) {
  const Scale x = Scale{"Residual", std::max(all.front().error, spread.mean - 6 * spread.deviation),
                        std::min(all.back().error, spread.mean + 6 * spread.deviation)}
                      .padded(0.01);
  const double bins =
      std::clamp(std::round(2 * std::cbrt(static_cast<double>(all.size()))), 5.0, 60.0);
  const double width = (x.high - x.low) / bins;
  Vector densities(static_cast<std::size_t>(bins));
  for (const Residual& row : all) {
    const double bin = x.share(row.error) * bins;
    if (bin >= 0 && bin < bins)
      densities[static_cast<Index>(bin)] += row.weight / spread.weight / width;
  }
  Scale y{"Density", 0, 0};
  Points steps = {{x.low, 0}};
  for (const double density : densities) {
    const double left = steps.back().x;
    steps.insert(steps.end(), {{left, density}, {left + width, density}});
    y.include(1.06 * density);
  }
  steps.push_back({x.high, 0});
  Points normal;
  for (int at = 0; at <= 100; ++at) {
    const double error = std::lerp(x.low, x.high, at / 100.0);
    const double z = (error - spread.mean) / spread.deviation;
    normal.push_back(
        {error, std::exp(-z * z / 2) / spread.deviation / std::sqrt(2 * std::numbers::pi)});
    y.include(1.06 * normal.back().y);
  }
  Chart chart(x, y.padded(0));
  chart.area({steps}, "c0 wash");
  chart.line(steps, "c0 thin");
  chart.line(normal, "ink dash thin");
  return figure_of(
      "Distribution of residuals", chart.svg("Histogram of the residuals"), {},
      fmt::format("The dashed curve is normal, with mean {:.3g} and standard deviation {:.4g}.",
                  std::abs(spread.mean) < 1e-6 * spread.deviation ? 0 : spread.mean,
                  spread.deviation));
}

}  // namespace

std::string residual_galleries(const TrainedModel& model, const Sample& sample) {
  const Texts names = model.output_names();
  const std::vector<Index> chosen = sample.to_draw(kMostResidualDots, false);
  std::string html;
  for (Index target = 0; target < std::min(sample.targets, kMostTargets); ++target) {
    Residuals all;
    for (Index at = 0; at < sample.size(); ++at) {
      const double fitted = sample.prediction(at, target);
      all.push_back({fitted, sample.label(at, target) - fitted, sample.weight(at)});
    }
    Residuals drawn;
    for (const Index at : chosen) drawn.push_back(all[at]);
    const std::string scatters =
        against_fitted(all, drawn, "Actual " + (model.encoder ? names[target] : "value"));
    std::ranges::sort(all, {}, &Residual::error);
    const Spread spread = spread_of(all, &Residual::error);
    if (sample.targets > 1) html += "<h3>Target: " + escaped_name(names[target]) + "</h3>";
    html += gallery(scatters + quantile_figure(all, spread) + histogram_figure(all, spread));
  }
  if (sample.targets <= kMostTargets) return html;
  return html +
         note(fmt::format("These are the first {} of {} targets.", kMostTargets, sample.targets));
}

}  // namespace ogive::html
