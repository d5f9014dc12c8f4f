// Training on a table.
//
//     TrainOptions options{.roles = {.labels = {"y"}}};
//     Training training = train(read_table({"bank.csv"}, options.reading_roles()), options);
//     save_model(training.model, "bank.json");
#pragma once

#include <ogive/read.h>
#include <ogive/trained_model.h>

#include <optional>
#include <string>
#include <vector>

namespace ogive {

struct TrainOptions {
  ModelOptions model = {};
  TuningOptions tuning = {};
  /// Its task is not read: that follows from the model.
  Roles roles = {};
  /// See `EncodingOptions`.
  std::string date_format = {};
  SolverOptions solver = {};
  /// Start from this model's weights. Terms are matched by name.
  std::optional<TrainedModel> warm_start = {};
  /// A file in which progress is saved, and from which a later run resumes. It is refused if it
  /// came from other data or options.
  std::string checkpoint = {};
  /// The least time between two saves.
  double checkpoint_seconds = 10;

  /// The roles to read the training table with.
  [[nodiscard]] Roles reading_roles() const;
  /// About how many times the solver will run, for a display of progress.
  [[nodiscard]] Index expected_fits() const;
  /// Throws `OptionError` for all that can be told without the data.
  void validate() const;
};

/// A table, encoded for one model and prior. Columns that it borrowed must outlive this.
struct TrainingData {
  Encoder encoder;
  EncodedTable rows = {};
  std::vector<std::string> classes = {};
  bool standardize_by_default = false;
  /// From the reader and the encoder.
  Notes notes = {};
  /// The table without its cells, for errors to name a file and line.
  Table places = {};
};

TrainingData prepare(const Table& table, const TrainOptions& options);

/// The mean over held-out folds for one value of C.
struct HeldOut {
  /// Unset where there is no prior.
  std::optional<double> c = {};
  /// The negative log-likelihood, or the squared error.
  double loss = 0;
  double standard_error = 0;
  std::optional<double> accuracy = {};
  bool converged = true;
};

struct Training {
  TrainedModel model = {};
  Notes notes = {};
  /// With `TuningOptions::folds`: each value of C, and the position of the one that `model` has.
  std::vector<HeldOut> held_out = {};
  Index chosen = 0;
  Index folds = 0;
  /// With `TuningOptions::path`: a model for each value of C.
  std::vector<TrainedModel> path = {};
};

/// A fit that does not converge says so in the model's summary.
Training train(const TrainingData& data, const TrainOptions& options);
Training train(const Table& table, const TrainOptions& options);

struct SolverRun {
  Solver solver = Solver::automatic;
  /// Unset where the solver does not suit the problem; `refusal` then says why.
  std::optional<Summary> summary = {};
  std::string refusal = {};
  /// The objective, less the lowest that any solver reached.
  double gap = 0;
  std::optional<double> step = {};
};

struct SolverComparison {
  /// The fit that reached the lowest objective.
  Training best = {};
  std::vector<SolverRun> runs = {};
};

/// Fits the same problem with each of `solvers` (by default, all) and each of the fixed `steps` (by
/// default, that of `options`). Throws `OptionError` if none suits it.
SolverComparison compare_solvers(const TrainingData& data, const TrainOptions& options,
                                 std::vector<Solver> solvers = {},
                                 const std::vector<double>& steps = {});

}  // namespace ogive
