#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/report/html/figures.h"
#include "engine/report/largest.h"
#include "engine/report/sections.h"

namespace ogive::html {
namespace {

constexpr Index kMostTableClasses = 12;
constexpr Index kMostMapClasses = 200;
constexpr Index kMostNamedClasses = 32;
constexpr Index kShades = 8;
constexpr Index kMostMistakes = 10;

// Each cell as a share of its row.
Vector row_shares(Vector cells, Index classes) {
  for (auto row = cells.begin(); row != cells.end(); row += classes) {
    const double total = std::accumulate(row, row + classes, 0.0);
    std::for_each(row, row + classes, [&](double& cell) { cell /= total > 0 ? total : 1; });
  }
  return cells;
}

std::string heat_table(const Grid& grid, const Vector& shares) {
  const std::size_t classes = grid.rows.size() - 1;
  std::string html = fmt::format("<div class=scroll><table class=\"heat{}\"><thead><tr><th>{}",
                                 classes <= 4 ? " few" : "", escaped(grid.rows[0][0]));
  for (std::size_t k = 1; k <= classes; ++k) html += "<th>" + escaped(grid.rows[0][k], 16);
  html += "<tbody>";
  for (std::size_t row = 1; row <= classes; ++row) {
    html += "\n<tr><th>" + escaped(grid.rows[row][0], 24);
    for (std::size_t k = 1; k <= classes; ++k) {
      const double share = shares[(row - 1) * classes + k - 1];
      html += fmt::format("<td style=--a:{:.2f}>{}", 0.03 + 0.55 * share, grid.rows[row][k]);
      if (classes <= 6) html += fmt::format("<small>{:.1f}%</small>", 100 * share);
    }
  }
  return html + "</table></div>";
}

std::string heat_map(const Vector& shares, const Texts& names) {
  const Index classes = std::ssize(names);
  Texts paths(kShades + 1);
  for (Index at = 0; at < classes * classes; ++at) {
    const auto shade = static_cast<Index>(std::round(kShades * std::sqrt(shares[at])));
    if (shade > 0) paths[shade] += fmt::format("M{},{}h1v1h-1z", at % classes, at / classes);
  }
  std::string labels;
  std::size_t longest = 0;
  const double side = 280 / static_cast<double>(classes);
  for (Index k = 0; k < classes && classes <= kMostNamedClasses; ++k) {
    longest = std::max(longest, std::min<std::size_t>(names[k].size(), 12));
    labels += fmt::format(
        R"svg(<text x=-4 y={0:.1f} text-anchor=end>{1}</text><text x=4 y={0:.1f} transform="rotate(-90)">{1}</text>)svg",
        (static_cast<double>(k) + 0.5) * side + 3.5, escaped(names[k], 12));
  }
  std::string cells;
  for (Index shade = 1; shade <= kShades; ++shade) {
    cells += fmt::format(R"(<path class="area c0" opacity="{}" d="{}"/>)",
                         static_cast<double>(shade) / kShades, paths[shade]);
  }
  const std::size_t margin = 8 + 6 * longest;
  return fmt::format(
      R"svg(<svg viewBox="-{0} -{0} {1} {1}" role=img aria-label="Confusion matrix" class=map>
<g transform="scale({2})">{3}</g><path class=frame d="M0,0h280v280H0z"/>{4}</svg>)svg",
      margin, margin + 281, side, cells, labels);
}

Grid commonest_mistakes(const Texts& names, const Vector& cells, const Vector& shares) {
  const Index classes = std::ssize(names);
  const auto mistaken = [&](Index at) { return at / classes != at % classes ? cells[at] : 0; };
  Grid grid{.title = "The commonest mistakes",
            .rows = {{"Actual", "Predicted", "Rows", "Of the class"}}};
  for (const Index at : largest_positions(classes * classes, kMostMistakes, mistaken)) {
    if (mistaken(at) == 0) break;
    grid.rows.push_back({names[at / classes], names[at % classes], figure(cells[at]),
                         fmt::format("{:.1f}%", 100 * shares[at])});
  }
  return grid.rows.size() > 1 ? grid : Grid{};
}

}  // namespace

std::string confusion_figure(const TrainedModel& model, const ClassificationMetrics& metrics,
                             bool estimated) {
  if (metrics.confusion.empty()) return "";
  const Index classes = std::ssize(model.classes);
  const Vector shares = row_shares(metrics.confusion, classes);
  ClassificationMetrics shown = metrics;
  for (double& cell : shown.confusion) cell = estimated && cell > 1 ? std::round(cell) : cell;
  const std::string caption =
      fmt::format("Shading is the share of the actual class.{}",
                  estimated ? " The counts are estimated from the sample." : "");
  if (classes <= kMostTableClasses) {
    return figure_of("Confusion matrix", heat_table(confusion_section(model, shown), shares), {},
                     caption);
  }
  const std::string mistakes = html_of(commonest_mistakes(model.classes, shown.confusion, shares));
  return (classes > kMostMapClasses
              ? ""
              : figure_of("Confusion matrix", heat_map(shares, model.classes), {},
                          "A row for each actual class, and a column for each predicted one. " +
                              caption)) +
         "<figure><div>" + mistakes + "</div></figure>";
}

}  // namespace ogive::html
