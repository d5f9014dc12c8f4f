#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/report/html/figures.h"
#include "engine/report/sections.h"

namespace ogive::html {
namespace {

constexpr std::size_t kMostRuns = 40;
constexpr double kPointsInDecade = 60;
constexpr std::size_t kEvenPoints = 150;
constexpr std::size_t kMostMarkedPoints = 40;

// Enough of a long trace for an even axis and for a logarithmic one.
template <class Place>
Points trace_points(const std::vector<Iteration>& trace, const Place& place) {
  Points points;
  const std::size_t widest = trace.size() / kEvenPoints;
  for (std::size_t at = 0; at + 1 < trace.size();) {
    points.push_back(place(trace[at]));
    at += 1 + std::min(widest,
                       static_cast<std::size_t>(2.3 * static_cast<double>(at) / kPointsInDecade));
  }
  if (!trace.empty()) points.push_back(place(trace.back()));
  return points;
}

// Objectives that differ by less are the same, to rounding.
double least_gap(double objective) {
  return std::max(std::abs(objective) * std::numeric_limits<double>::epsilon(), 1e-30);
}

std::string race_figure(const SolverComparison& comparison, std::string_view title,
                        const std::string& axis, double Iteration::*field) {
  const double lowest = comparison.best.model.summary.value_or(Summary{}).objective;
  Scale x{.title = axis, .logarithmic = true};
  Scale y{.title = "Objective, above the lowest", .logarithmic = true};
  std::vector<Points> lines;
  std::vector<Key> legend;
  double start = 0;
  for (const SolverRun& run : comparison.runs) {
    if (!run.summary || run.summary->trace.empty() || lines.size() == kMostRuns) continue;
    lines.push_back(trace_points(run.summary->trace, [&](const Iteration& state) {
      const Point point{state.*field, std::max(state.objective - lowest, least_gap(lowest))};
      x.include(point.x);
      y.include(point.y);
      return point;
    }));
    start = std::max(start, lines.back().front().y);
    const std::string end =
        run.summary->converged() ? "" : fmt::format(" ({})", name_of(run.summary->stop));
    legend.push_back({series_style(std::ssize(legend)), name_of(run) + end});
  }
  if (lines.empty()) return "";
  // A run that diverges leaves by the top.
  y.high = std::min(y.high, 1e3 * start);
  Chart chart(x.padded(), y.padded());
  for (std::size_t at = 0; at < lines.size(); ++at) {
    chart.line(lines[at], legend[at].style, legend[at].text);
    chart.dot(lines[at].back(), legend[at].style, legend[at].text);
  }
  return figure_of(title, chart.svg("Convergence of each solver"), legend, "");
}

}  // namespace

std::string convergence_gallery(const TrainedModel& model) {
  if (!model.summary || model.summary->trace.empty()) return "";
  const Summary& fit = *model.summary;
  const std::string ending = fmt::format("{}: {}.", fit.solver, fit.reason);
  if (fit.trace.size() <= 2) return note("There are too few steps to draw. " + ending);
  Scale x{.title = "Iteration", .whole = true};
  Scale y{.title = "Gap to the optimum", .logarithmic = true};
  const auto points_of = [&](const auto& height) {
    return trace_points(fit.trace, [&](const Iteration& state) {
      const Point point{static_cast<double>(state.iteration), height(state)};
      x.include(point.x);
      y.include(point.y);
      return point;
    });
  };
  // Short of the optimum, the last objective says nothing about the gap.
  const Points heights = points_of([&](const Iteration& state) {
    const double excess = state.objective - fit.objective;
    return fit.converged() && excess > least_gap(fit.objective) ? excess : 0;
  });
  const Points estimates = points_of(
      [&](const Iteration& state) { return std::max(state.gap, least_gap(fit.objective)); });
  const Points targets = points_of([](const Iteration& state) { return state.target_gap; });
  Chart gaps(x.padded(), y.padded());
  std::vector<Key> legend = {{"c1", "The solver's estimate"}, {"soft dash", "Target"}};
  if (fit.converged()) legend.insert(legend.begin(), {"c0", "Objective, above the last"});
  gaps.line(targets, "soft dash thin");
  gaps.line(estimates, "c1");
  gaps.line(heights, "c0");

  y = {"Objective"};
  const Points objectives = points_of([](const Iteration& state) { return state.objective; });
  y.logarithmic = y.low > 0 && y.high > 100 * y.low;
  Chart chart(x.padded(), y.padded());
  chart.line(objectives, "c0");
  for (std::size_t at = 0; at < objectives.size() && objectives.size() <= kMostMarkedPoints; ++at) {
    chart.dot(objectives[at], "c0", figure(objectives[at].y));
    gaps.dot(estimates[at], "c1", figure(estimates[at].y));
    gaps.dot(heights[at], "c0", figure(heights[at].y));
  }
  return gallery(
      figure_of("Objective", chart.svg("The objective at each iteration"), {}, ending) +
      figure_of("Gap", gaps.svg("The gap to the optimum at each iteration"), legend, ""));
}

std::string convergence_gallery(const SolverComparison& comparison) {
  return gallery(race_figure(comparison, "By work", "Passes over the data", &Iteration::passes) +
                 race_figure(comparison, "By time", "Seconds", &Iteration::seconds));
}

}  // namespace ogive::html
