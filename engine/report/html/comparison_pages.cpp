#include <fmt/core.h>

#include <algorithm>

#include "engine/report/html/page_sections.h"
#include "engine/report/sections.h"

namespace ogive {
namespace {

using namespace html;

// Up to seven models share the page's time.
constexpr double kEffort = 1.0 / 7;
// Once a model's sample holds this many numbers, more folds would add only time.
constexpr std::size_t kEnoughNumbers = 120'000;

// The last of `models` is the one whose folds are coming in.
void add_fold(const std::string& name, const TrainedModel& model, const Dataset& fold,
              std::vector<NamedSample>& models) {
  const bool begun = !models.empty() && models.back().name == name;
  if (begun &&
      (!models.back().sample.complete || models.back().sample.records.size() > kEnoughNumbers)) {
    models.back().sample.complete = false;
    return;
  }
  Sample sample = take_sample(model, fold, take_census(model, fold, /*terms=*/false), {}, kEffort);
  if (!begun) return models.push_back({name, std::move(sample)});
  Sample& all = models.back().sample;
  all.records.insert(all.records.end(), sample.records.begin(), sample.records.end());
  all.complete = sample.complete;
}

std::string loss_figure(const ModelComparison& comparison) {
  std::vector<const ModelRun*> runs;
  Scale x{"Held-out " + loss_name(*comparison.runs.front().model)};
  for (const ModelRun& run : comparison.runs) {
    if (!run.model) continue;
    runs.push_back(&run);
    x.include(run.held_out.loss - run.held_out.standard_error);
    x.include(run.held_out.loss + run.held_out.standard_error);
  }
  const auto count = static_cast<double>(runs.size());
  Chart chart(x.padded(),
              {.title = "Model", .low = -0.5, .high = count - 0.5, .levels = Texts(runs.size())});
  std::vector<Key> legend;
  for (const ModelRun* run : runs) {
    const HeldOut& found = run->held_out;
    const double y = count - 1 - static_cast<double>(legend.size());
    const Key& key = legend.emplace_back(Key{series_style(std::ssize(legend)), run->name});
    chart.line({{found.loss - found.standard_error, y}, {found.loss + found.standard_error, y}},
               key.style, key.text);
    chart.dot({found.loss, y}, key.style, key.text);
  }
  return figure_of("Loss", chart.svg("Each model's held-out loss"), legend,
                   "Over all folds, ± one standard error. Lower is better.");
}

Section held_out_figures(const ModelComparison& comparison, std::vector<NamedSample> models,
                         const Executor& executor) {
  std::erase_if(models, [&](const NamedSample& one) {
    return !std::ranges::find(comparison.runs, one.name, &ModelRun::name)->model;
  });
  if (models.empty()) return {};
  const TrainedModel& first = *comparison.runs.front().model;
  const bool all =
      std::ranges::all_of(models, [](const NamedSample& one) { return one.sample.complete; });
  return {"Held-out predictions",
          note(fmt::format("On {} rows, each predicted by the fit that did not see it.",
                           all ? "all" : "a random sample of the")) +
              (first.classes.empty() ? residual_galleries(first, models[0].sample)
                                     : gallery(loss_figure(comparison) +
                                               class_figures(first.classes, models, executor)))};
}

Section surfaces(const ModelComparison& comparison, const Survey& found) {
  const TrainedModel& first = *comparison.runs.front().model;
  if (found.plane.dots.empty()) return {};
  std::string figures;
  for (const ModelRun& run : comparison.runs) {
    if (!run.model) continue;
    figures += figure_of(run.name, surface_of(*run.model, found.plane, kEffort), {},
                         others_caption(*run.model, found.plane));
  }
  return {surface_title(first), note(surface_caption(first, found.plane)) +
                                    legend_of(found.plane.legend) +
                                    gallery(figures, /*small=*/true)};
}

}  // namespace

std::string comparison_html(const SolverComparison& comparison, const EncodedTable& rows,
                            const ReportOptions& options) {
  const TrainedModel& model = comparison.best.model;
  const Executor executor(options.runtime);
  const Survey found = survey(model, rows, options, executor);
  const Assessment assessed = assess(model, found.sample, {}, options, executor);
  return page(title_of("Solvers compared", options),
              {summary_section(&model, evaluation_facts(model, comparison.best.notes), options),
               {"Solvers", html_of(comparison_section(comparison))},
               {"Convergence", convergence_gallery(comparison)},
               {"Best fit", assessed.metrics_table + coefficient_tables(model, found.census)},
               assessed.predictions,
               surface_section(model, found, options)});
}

ReportedComparison compare_models_html(const StoredTable& table, const TrainOptions& training,
                                       const ReportOptions& options) {
  options.validate();
  const Executor executor(options.runtime);
  std::optional<Survey> first;
  std::vector<NamedSample> held_out;
  ModelComparison comparison = compare_models(
      table, training,
      [&](const std::string& name, const TrainedModel& model, const EncodedTable& rows, bool fold) {
        if (fold) add_fold(name, model, dataset_of(rows, executor), held_out);
        if (!first) first = survey(model, rows, options, executor, kEffort);
      },
      [&](const Encoder& encoder) { options.validate(encoder); });
  std::string text = page(title_of("Models compared", options),
                          {summary_section(nullptr, comparison_facts(comparison), options),
                           {"Models", html_of(comparison_section(comparison))},
                           held_out_figures(comparison, std::move(held_out), executor),
                           surfaces(comparison, first.value())});
  return {std::move(comparison), std::move(text)};
}

}  // namespace ogive
