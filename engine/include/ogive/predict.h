// Using a trained model on new rows.
//
//     Table table = read_table({"new.csv"}, model);
//     Predictions predictions = predict(model, encode(model, table, Labels::unused));
//
// For an array, pass `{.x = array}` in the place of `encode`'s result.
#pragma once

#include <ogive/read.h>
#include <ogive/text_sink.h>
#include <ogive/trained_model.h>

#include <string>
#include <vector>

namespace ogive {

/// A model that was fitted on an array knows no columns. `label_columns` then says which hold the
/// labels, if any, and it takes the others in order. No other model takes `label_columns`.
Table read_table(const std::vector<std::string>& paths, const TrainedModel& model,
                 const ReadOptions& options = {},
                 const std::vector<std::string>& label_columns = {});

/// The result's notes begin with the table's own.
EncodedTable encode(const Encoder& encoder, const Table& table, Labels labels,
                    const RuntimeOptions& runtime = {});
EncodedTable encode(const TrainedModel& model, const Table& table, Labels labels,
                    const RuntimeOptions& runtime = {},
                    const std::vector<std::string>& label_columns = {});

struct IntervalOptions;

struct Predictions {
  /// Row-major: each class's probability, or each target's value.
  MatrixView values = {};
  std::shared_ptr<const void> storage = {};
  /// The limits of each value's interval, if `add_intervals` has been called.
  MatrixView lower = {};
  MatrixView upper = {};

  /// The position of a row's most likely class. A tie goes to the first.
  [[nodiscard]] Index most_likely(Index row) const;
};

Predictions predict(const TrainedModel& model, const EncodedTable& rows,
                    const RuntimeOptions& runtime = {});

/// Throws `OptionError` for a model that carries no covariance.
void add_intervals(Predictions& predictions, const TrainedModel& model, const EncodedTable& rows,
                   const IntervalOptions& interval, const RuntimeOptions& runtime = {});

/// Writes a header, then a line for each row: `prediction`, then `p_<class>` for each class. With
/// several targets, `prediction_<target>` for each. Numbers keep every bit.
void write_csv(const TrainedModel& model, const Predictions& predictions, const TextSink& sink,
               const RuntimeOptions& runtime = {});

/// See `MetricOptions` for `detailed`.
Metrics evaluate(const TrainedModel& model, const EncodedTable& rows,
                 const RuntimeOptions& runtime = {}, bool detailed = true);

}  // namespace ogive
