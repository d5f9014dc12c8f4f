// Results as text for people, safe for a terminal, and as JSON for programs.
#pragma once

#include <ogive/compare_models.h>
#include <ogive/estimate_table.h>
#include <ogive/text_sink.h>
#include <ogive/train.h>

#include <string>
#include <vector>

namespace ogive {

struct Evaluation {
  Metrics metrics = {};
  Notes notes = {};
  /// The same rows under each model of `Training::path`.
  std::vector<Metrics> along_path = {};
};

/// The metrics of the model, and of each along its path.
Evaluation evaluate_training(const Training& training, const EncodedTable& rows,
                             const RuntimeOptions& runtime = {});

std::string training_text(const Training& training, const std::optional<Evaluation>& test = {});
/// As `training_text`, with every term of a regression listed.
std::string summary_text(const Training& training, const std::optional<Evaluation>& test = {});
std::string evaluation_text(const TrainedModel& model, const Evaluation& evaluation);
std::string comparison_text(const SolverComparison& comparison);
std::string comparison_text(const ModelComparison& comparison);
std::string estimate_text(const TableEstimate& result);
/// One line for each.
std::string notes_text(const Notes& notes);

void write_training_json(const Training& training, const std::optional<Evaluation>& test,
                         const TextSink& sink, const RuntimeOptions& runtime = {});
void write_evaluation_json(const TrainedModel& model, const Evaluation& evaluation,
                           const TextSink& sink);
void write_comparison_json(const SolverComparison& comparison, const TextSink& sink);
void write_comparison_json(const ModelComparison& comparison, const TextSink& sink);
void write_estimate_json(const TableEstimate& result, const TextSink& sink);

/// What `Estimator::sample_posterior` or else `sample` returned, with a header and named levels.
void write_draws_csv(const TableEstimate& result, std::span<const double> draws, bool of_posterior,
                     const TextSink& sink, const RuntimeOptions& runtime = {});

}  // namespace ogive
