// Models, or solvers, side by side.
#include <fmt/core.h>

#include "engine/io/json.h"
#include "engine/report/model_traits.h"
#include "engine/report/sections.h"
#include "engine/report/text_grid.h"

namespace ogive {
namespace {

Summary summary_of(const TrainedModel& model) { return model.summary.value_or(Summary{}); }

}  // namespace

Grid comparison_section(const ModelComparison& comparison) {
  const bool classifies = comparison.runs.front().held_out.accuracy.has_value();
  std::vector<Texts> rows = {{"Model", "Parameters", "Boundary", classifies ? "Accuracy" : "",
                              classifies ? "Mean NLL" : "MSE", "Fit (ms)"}};
  Texts remarks = {"Assumptions"};
  for (const ModelRun& run : comparison.runs) {
    if (!run.model) continue;
    const Summary fit = summary_of(*run.model);
    rows.push_back({run.name, count_text(free_parameters(*run.model)), boundary_of(*run.model),
                    classifies ? fraction(run.held_out.accuracy) : "", figure(run.held_out.loss),
                    fmt::format("{:.2f}", 1e3 * fit.seconds)});
    remarks.push_back((fit.converged() && run.held_out.converged ? "" : "(not converged) ") +
                      assumptions_of(*run.model));
  }
  return {.rows = rows,
          .remarks = remarks,
          .footnote = fmt::format(
              "Scores are on held-out rows, in {} folds. The time is for one fit to all rows.",
              comparison.folds)};
}

std::string name_of(const SolverRun& run) {
  std::string name(name_of(run.solver));
  if (run.summary && run.summary->solver != name) name += fmt::format(" ({})", run.summary->solver);
  return run.step ? fmt::format("{}, step {}", name, *run.step) : name;
}

Grid comparison_section(const SolverComparison& comparison) {
  Grid grid{.rows = {{"Solver", "Iterations", "Passes", "Seconds", "Gap"}}, .remarks = {""}};
  for (const SolverRun& run : comparison.runs) {
    Texts& row = grid.rows.emplace_back(Texts{name_of(run)});
    if (!run.summary) {
      grid.remarks.push_back("unsuitable: " + run.refusal);
      continue;
    }
    const Summary& fit = *run.summary;
    row.insert(row.end(), {grouped(fit.iterations), fmt::format("{:.1f}", fit.passes),
                           fmt::format("{:.4f}", fit.seconds), fmt::format("{:.1e}", run.gap)});
    grid.remarks.emplace_back(name_of(fit.stop));
  }
  if (const std::optional<Summary>& best = comparison.best.model.summary) {
    grid.footnote =
        fmt::format("The gap is to the lowest objective reached, {:.12g}.", best->objective);
  }
  return grid;
}

void write_comparison_json(const ModelComparison& comparison, const TextSink& sink) {
  Json json = {{"folds", comparison.folds}, {"notes", comparison.notes}};
  for (const ModelRun& run : comparison.runs) {
    Json entry = {{"name", run.name}, {"suitable", run.model.has_value()}};
    if (run.model) {
      const Summary fit = summary_of(*run.model);
      entry["model"] = run.model->options.model;
      entry["assumptions"] = assumptions_of(*run.model);
      entry["free_parameters"] = free_parameters(*run.model);
      entry["boundary"] = boundary_of(*run.model);
      if (run.held_out.accuracy) entry["accuracy"] = *run.held_out.accuracy;
      entry[run.held_out.accuracy ? "nll" : "mse"] = run.held_out.loss;
      entry["standard_error"] = run.held_out.standard_error;
      entry["converged"] = fit.converged() && run.held_out.converged;
      entry["seconds"] = fit.seconds;
    } else {
      entry["reason"] = run.refusal;
    }
    json["models"].push_back(std::move(entry));
  }
  write_json(sink, json, Executor({.threads = 1}));
}

}  // namespace ogive
