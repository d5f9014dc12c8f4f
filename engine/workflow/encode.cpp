// From files to the rows that a trained model takes.
#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/predict.h>
#include <ogive/stream.h>

#include <cmath>

#include "engine/io/batches.h"
#include "engine/runtime/memory_limit.h"
#include "engine/table/encode_pieces.h"
#include "engine/table/wording.h"
#include "engine/workflow/bad_values.h"
#include "engine/workflow/explanation.h"
#include "engine/workflow/family.h"
#include "engine/workflow/slices.h"
#include "kernels/rows.h"

namespace ogive {
namespace {

Task task_of(const TrainedModel& model) {
  return model.classes.empty() ? Task::regression : Task::classification;
}

void refuse_label_columns(const std::vector<std::string>& label_columns) {
  if (label_columns.empty()) return;
  throw OptionError(
      "--label is only for a model that was fitted on an array; this one knows its "
      "columns");
}

bool has_index_zero(const Table& table) {
  const std::optional<FeatureIndices>& indices = table.feature_indices;
  return indices && indices->count > 0 && indices->of_column(0) == 0;
}

// Reads the table as the array that the model was fitted on. A missing cell stays NaN, since
// there is no training mean to put in its place.
Encoding array_encoding(const TrainedModel& model, const Table& table, Labels labels,
                        const std::vector<std::string>& label_columns, bool from_zero,
                        Notes& notes) {
  const Index width = model.predictor->columns();
  Encoding encoding{.form = Form::codes, .has_header = table.has_header};
  for (const Column& column : table.columns) {
    encoding.columns.push_back({.name = column.name, .kind = ColumnKind::number});
  }
  for (const std::string& name : label_columns) encoding.labels.push_back(table.find(name));
  if (table.feature_indices) {
    encoding.feature_indices = {.count = width, .first = from_zero ? 0 : 1};
    encoding.labels = {0};
    notes.push_back(fmt::format("the model was fitted on an array: index {} is its first column",
                                encoding.feature_indices->first));
  } else if (labels == Labels::required && label_columns.empty()) {
    throw InputError(
        "the model was fitted on an array and knows no label column; pass --label COLUMN");
  } else if (const Index features = std::ssize(table.columns) - std::ssize(encoding.labels);
             features != width) {
    throw InputError(fmt::format(
        "the model was fitted on an array of {}, but the table has {} besides any label; --label "
        "COLUMN sets a label aside",
        count_of(width, "column"), features));
  } else {
    notes.emplace_back("the model was fitted on an array: columns are taken in order, not by name");
  }
  for (const Index label : encoding.labels) encoding.columns[label].kind = ColumnKind::unused;
  encoding.task = encoding.labels.empty() ? Task::unlabelled : task_of(model);
  if (encoding.task == Task::classification) encoding.classes = model.classes;
  return encoding;
}

void refuse_missing_cells(const TrainedModel& model, const Table& table, const Encoder& encoder,
                          const EncodedTable& rows) {
  if (model.encoder || rows.x.is_sparse() ||
      find_family(model.options.model).form(model.options) == Form::codes) {
    return;
  }
  kernels::for_each_entry(rows.x, {0, rows.x.rows}, [&](Index row, Index column, double value) {
    if (!std::isnan(value)) return;
    fail_at(table, rows.source_rows.empty() ? row : rows.source_rows[row],
            encoder.blocks()[column].source,
            "the number is missing, and a model that was fitted on an array has no mean for it");
  });
}

}  // namespace

Table read_table(const std::vector<std::string>& paths, const TrainedModel& model,
                 const ReadOptions& options, const std::vector<std::string>& label_columns) {
  if (model.encoder) {
    refuse_label_columns(label_columns);
    return read_table(paths, model.encoder->encoding(), options);
  }
  return read_table(paths, Roles{.task = task_of(model), .labels = label_columns}, options);
}

EncodedTable encode(const Encoder& encoder, const Table& table, Labels labels,
                    const RuntimeOptions& runtime) {
  EncodedTable rows = encoder.encode(table, labels, runtime);
  rows.notes.insert(rows.notes.begin(), table.notes.begin(), table.notes.end());
  return rows;
}

EncodedTable encode(const TrainedModel& model, const Table& table, Labels labels,
                    const RuntimeOptions& runtime, const std::vector<std::string>& label_columns) {
  if (model.encoder) refuse_label_columns(label_columns);
  Notes notes;
  const Encoder encoder = model.encoder
                              ? *model.encoder
                              : Encoder(array_encoding(model, table, labels, label_columns,
                                                       has_index_zero(table), notes));
  note_unfinished(model, notes);
  EncodedTable rows = encode(encoder, table, labels, runtime);
  refuse_missing_cells(model, table, encoder, rows);
  BayesSurprises met;
  add_surprises(model, table, encoder, rows, runtime, met);
  note_surprises(met, rows.notes);
  rows.notes.insert(rows.notes.end(), notes.begin(), notes.end());
  return rows;
}

EncodedTable encode(const Encoder& encoder, const StoredTable& table, Labels labels,
                    const RuntimeOptions& runtime, Table* places) {
  const Pieces& pieces = *table.pieces;
  Table unwanted;
  EncodedTable rows =
      encode_pieces(encoder, pieces, labels, runtime, places != nullptr ? *places : unwanted);
  rows.notes.insert(rows.notes.begin(), pieces.notes.begin(), pieces.notes.end());
  return rows;
}

EncodedTable encode(const TrainedModel& model, const StoredTable& table, Labels labels,
                    const RuntimeOptions& runtime) {
  if (!model.encoder) throw OptionError("the model was fitted on an array, and knows no columns");
  Table places;
  EncodedTable rows = encode(*model.encoder, table, labels, runtime, &places);
  screen_rows(model, places, *model.encoder, rows, runtime);
  note_unfinished(model, rows.notes);
  return rows;
}

Notes for_each_batch(const TrainedModel& model, const std::vector<std::string>& paths,
                     Labels labels, const std::function<bool(const EncodedTable&)>& use,
                     const ReadOptions& options, const std::vector<std::string>& label_columns) {
  const RuntimeOptions& runtime = options.runtime;
  const Index memory = memory_bytes(options);
  if (model.encoder) refuse_label_columns(label_columns);
  const auto limit = limit_memory(std::min(memory, kPassingMemory));
  const Executor executor(runtime);
  std::optional<Encoder> encoder = model.encoder;
  Notes notes;
  EncodingTally tally;
  BayesSurprises met;
  bool from_zero = false;
  bool wanted = true;
  const auto visit = [&](const Table& table) {
    if (!encoder) {
      encoder.emplace(array_encoding(model, table, labels, label_columns, from_zero, notes));
    }
    const EncodedTable rows = encode_batch(*encoder, table, labels, executor, tally);
    refuse_missing_cells(model, table, *encoder, rows);
    add_surprises(model, table, *encoder, rows, runtime, met);
    wanted = for_each_slice(model, rows, use);
  };
  if (model.encoder) {
    read_batches(paths, options, expectations_of(encoder->encoding()), Batching::passing(memory),
                 [&](const Batch& batch) {
                   notes.insert(notes.end(), batch.table.notes.begin(), batch.table.notes.end());
                   visit(batch.table);
                   return wanted;
                 });
  } else {
    // Only all the rows tell whether LIBSVM indices count from 0, so they are stored first.
    ReadOptions passing = options;
    passing.memory = std::to_string(memory_limit());
    passing.runtime.ranks = nullptr;
    const StoredTable stored =
        store_table(paths, Roles{.task = task_of(model), .labels = label_columns}, passing);
    notes = stored.pieces->notes;
    stored.pieces->for_each([&](const Table& table) { from_zero |= has_index_zero(table); });
    stored.pieces->use_up([&](const Table& table) {
      if (wanted) visit(table);
    });
  }
  for (std::string& note : tally.finish(*encoder, labels)) notes.push_back(std::move(note));
  note_surprises(met, notes);
  note_unfinished(model, notes);
  return notes;
}

}  // namespace ogive
