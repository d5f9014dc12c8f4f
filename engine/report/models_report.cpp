// Models side by side.
#include <fmt/core.h>

#include "engine/io/json.h"
#include "engine/report/model_traits.h"
#include "engine/report/sections.h"
#include "engine/report/text_grid.h"

namespace ogive {
namespace {

Summary summary_of(const TrainedModel& model) { return model.summary.value_or(Summary{}); }

}  // namespace

std::string comparison_text(const ModelComparison& comparison) {
  const bool classifies = comparison.runs.front().held_out.accuracy.has_value();
  std::vector<Texts> rows = {{"Model", "Parameters", "Boundary", classifies ? "Accuracy" : "",
                              classifies ? "Mean NLL" : "MSE", "Fit (ms)"}};
  Texts remarks = {"Assumptions"};
  std::string refusals;
  for (const ModelRun& run : comparison.runs) {
    if (!run.model) {
      refusals += headed_line("Skipped", run.name + ": " + run.refusal);
      continue;
    }
    const Summary fit = summary_of(*run.model);
    rows.push_back({run.name, count_text(free_parameters(*run.model)), boundary_of(*run.model),
                    classifies ? fraction(run.held_out.accuracy) : "", figure(run.held_out.loss),
                    fmt::format("{:.2f}", 1e3 * fit.seconds)});
    remarks.push_back((fit.converged() && run.held_out.converged ? "" : "(not converged) ") +
                      assumptions_of(*run.model));
  }
  return notes_text(comparison.notes) + refusals +
         (comparison.notes.empty() && refusals.empty() ? "" : "\n") + text_grid(rows, remarks) +
         fmt::format(
             "\nScores are on held-out rows, in {} folds. The time is for one fit to all rows.\n",
             comparison.folds);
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
