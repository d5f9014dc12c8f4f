#include <fmt/core.h>

#include <algorithm>

#include "engine/report/html/curves.h"
#include "engine/report/html/figures.h"

namespace ogive::html {
namespace {

constexpr Index kMostCurves = 100;
constexpr Index kFinePoints = 500;
constexpr Index kCoarsePoints = 40;
constexpr double kSortNanoseconds = 100;

struct Series {
  const Sample* sample;
  Index chosen;
  std::string name;
  std::string style;
  bool in_legend = true;
  Ranking ranking = {};
};

Scale unit_scale(std::string title, double bottom = 0, double top = 1) {
  return Scale{std::move(title), bottom, top}.padded(0.015);
}

std::string ranking_figures(std::vector<Series>& all, const std::string& caption,
                            const Executor& executor) {
  const double work = kSortNanoseconds * static_cast<double>(all[0].sample->records.size());
  executor.for_each(std::ssize(all), work, [&](Index at) {
    Series& one = all[at];
    one.ranking = rank(*one.sample, one.chosen, one.in_legend ? kFinePoints : kCoarsePoints);
  });
  std::erase_if(all, [](const Series& one) { return one.ranking.roc.empty(); });
  if (all.empty()) return "";
  Chart roc(unit_scale("False positive rate"), unit_scale("True positive rate"));
  Chart precision(unit_scale("Recall"), unit_scale("Precision"));
  roc.line({{0, 0}, {1, 1}}, "soft dash thin");
  const double base = all[0].ranking.prevalence;
  const bool one_base = all.front().chosen == all.back().chosen;
  if (one_base) precision.line({{0, base}, {1, base}}, "soft dash thin");
  std::vector<Key> areas;
  std::vector<Key> averages;
  for (const Series& one : all) {
    const std::string area = fmt::format("{}: AUC {:.4f}", one.name, one.ranking.auc);
    const std::string average =
        fmt::format("{}: AP {:.4f}", one.name, one.ranking.average_precision);
    roc.line(one.ranking.roc, one.style, area);
    precision.line(one.ranking.precision, one.style, average);
    if (!one.in_legend) continue;
    areas.push_back({one.style, area});
    averages.push_back({one.style, average});
  }
  return figure_of("ROC", roc.svg("ROC curve"), areas, caption + "The dashed line is chance.") +
         figure_of("Precision and recall", precision.svg("Precision against recall"), averages,
                   one_base ? "AP is the average precision. The dashed line is chance."
                            : "AP is the average precision.");
}

std::string calibration_figure(const Texts& classes, const std::vector<Series>& all) {
  std::vector<std::vector<CalibrationBin>> bins;
  double bottom = 1;
  double top = 0;
  for (const Series& one : all) {
    for (const CalibrationBin& bin : bins.emplace_back(calibrate(*one.sample))) {
      bottom = std::min({bottom, bin.predicted, all.size() == 1 ? bin.lower : bin.observed});
      top = std::max({top, bin.predicted, bin.upper});
    }
  }
  // A rare class, or a sure model, would otherwise sit in a corner.
  bottom = bottom > 0.5 ? 1 - 1.05 * (1 - bottom) : 0;
  top = top < 0.5 ? 1.05 * top : 1;
  const bool two = classes.size() == 2;
  Chart chart(unit_scale(two ? "Predicted probability of " + classes[1]
                             : "Probability of the predicted class",
                         bottom, top),
              unit_scale(two ? "Observed share" : "Share that is right", bottom, top));
  chart.line({{bottom, bottom}, {top, top}}, "soft dash thin");
  std::vector<Key> legend;
  for (std::size_t at = 0; at < all.size(); ++at) {
    Points points;
    for (const CalibrationBin& bin : bins[at]) {
      points.push_back({bin.predicted, bin.observed});
      if (all.size() == 1) {
        chart.line({{bin.predicted, bin.lower}, {bin.predicted, bin.upper}},
                   all[at].style + " thin");
      }
      chart.dot(points.back(), all[at].style,
                fmt::format("predicted {:.4g}, observed {:.4g}", bin.predicted, bin.observed));
    }
    chart.line(points, all[at].style, all[at].name);
    if (all.size() > 1) legend.push_back({all[at].style, all[at].name});
  }
  return figure_of(
      "Calibration", chart.svg("Observed against predicted probability"), legend,
      fmt::format("Bins of equal weight{}. Sound probabilities lie on the dashed line.",
                  all.size() == 1 ? ", with 95% Wilson intervals" : ""));
}

}  // namespace

std::string class_figures(const TrainedModel& model, const Sample& sample,
                          const Executor& executor) {
  const Index classes = sample.outputs;
  const bool few = classes <= kColours;
  std::vector<Series> all;
  for (Index k = classes == 2 ? 1 : 0; k < std::min(classes, kMostCurves); ++k) {
    all.push_back({&sample, k, model.classes[k], few ? series_style(k) : "c0 dim", few});
  }
  if (!few) all.push_back({&sample, kPooled, "All classes, pooled", "ink"});
  const std::string caption =
      classes == 2
          ? ""
          : fmt::format("Each {} against the rest. ",
                        classes > kMostCurves ? fmt::format("of the first {} classes", kMostCurves)
                                              : "class");
  return ranking_figures(all, caption, executor) +
         calibration_figure(model.classes, {{&sample, 0, "", classes == 2 ? "c1" : "ink"}});
}

std::string class_figures(const Texts& classes, const std::vector<NamedSample>& models,
                          const Executor& executor) {
  std::vector<Series> all;
  for (const NamedSample& one : models) {
    all.push_back(
        {&one.sample, classes.size() == 2 ? 1 : kPooled, one.name, series_style(std::ssize(all))});
  }
  const std::string calibration = calibration_figure(classes, all);
  return ranking_figures(all,
                         classes.size() == 2 ? fmt::format("For the class {}. ", classes[1])
                                             : "Each class against the rest, all pooled. ",
                         executor) +
         calibration;
}

}  // namespace ogive::html
