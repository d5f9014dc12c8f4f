// Data of any size: within `ReadOptions::memory`, and in temporary files beyond it.
//
//     StoredTable table = store_table({"clicks.csv.gz"}, options.reading_roles(), {.memory =
//     "2G"}); Training training = train(prepare(std::move(table), options), options);
//
// The limit holds for the whole process, while a stored table or rows made from it are alive. With
// `RuntimeOptions::ranks`, each rank stores and encodes its own share of the rows.
#pragma once

#include <ogive/predict.h>
#include <ogive/stored_table.h>
#include <ogive/train.h>

#include <functional>
#include <string>
#include <vector>

namespace ogive {

/// A table that is moved here gives up its memory and files as its rows are encoded.
TrainingData prepare(StoredTable table, const TrainOptions& options);
/// `places`, if given, receives what `TrainingData::places` holds.
EncodedTable encode(const Encoder& encoder, const StoredTable& table, Labels labels,
                    const RuntimeOptions& runtime = {}, Table* places = nullptr);
/// The model must know its columns.
EncodedTable encode(const TrainedModel& model, const StoredTable& table, Labels labels,
                    const RuntimeOptions& runtime = {});

/// Shows `use` the rows that a model takes, a batch at a time, until it returns false. Returns the
/// notes. For `label_columns`, see <ogive/predict.h>.
Notes for_each_batch(const TrainedModel& model, const std::vector<std::string>& paths,
                     Labels labels, const std::function<bool(const EncodedTable&)>& use,
                     const ReadOptions& options = {},
                     const std::vector<std::string>& label_columns = {});

/// As `write_csv` with no header, for the batches after the first.
void write_csv_rows(const TrainedModel& model, const Predictions& predictions, const TextSink& sink,
                    const RuntimeOptions& runtime = {});

/// Keeps only each row's scores, label and weight. Adds to `notes`.
Metrics evaluate_files(const TrainedModel& model, const std::vector<std::string>& paths,
                       Notes& notes, const ReadOptions& options = {},
                       const std::vector<std::string>& label_columns = {});

}  // namespace ogive
