#include <fmt/core.h>

#include <cmath>

#include "engine/table/encoder_state.h"
#include "engine/table/hashing.h"
#include "engine/table/labelled_rows.h"
#include "engine/table/match_columns.h"
#include "engine/table/numeric_cells.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

// Copies `columns` of the table side by side. All their cells must be present and in range.
MatrixView gather(const EncodingJob& job, const std::vector<Index>& columns,
                  const std::vector<Cells>& cells, OwnedMatrix& matrix,
                  std::string_view noun = "number") {
  const Index width = std::ssize(columns);
  double* const values = matrix.add_dense_rows(job.rows.count, width);
  RowParts(job.rows.count, 2 * width)
      .for_each_block(job.executor, [&](Index /*part*/, Index first, Index count) {
        std::array<double, kBlockRows> block = {};
        for (Index k = 0; k < width; ++k) {
          cells[k].read(job.rows, first, count, block.data());
          for (Index i = 0; i < count; ++i) {
            if (std::isnan(block[i])) {
              fail_at(job.table, job.rows.source(first + i), columns[k],
                      fmt::format("the {} is missing", noun));
            }
            if (is_out_of_range(block[i]))
              fail_out_of_range(job.table, columns[k], cells[k], job.rows);
            values[(first + i) * width + k] = block[i];
          }
        }
      });
  return matrix.view();
}

MatrixView gather_numbers(const EncodingJob& job, const std::vector<Index>& trained_columns,
                          OwnedMatrix& matrix) {
  std::vector<Index> columns;
  std::vector<Cells> cells;
  for (const Index trained : trained_columns) {
    columns.push_back(job.require(trained));
    cells.push_back(numeric_cells(job.table, columns.back(), job.rows));
  }
  return gather(job, columns, cells, matrix);
}

void encode_classes(EncodingJob& job, std::optional<Index> weight) {
  const Encoding& trained = job.state.encoding;
  const Index column = job.require(trained.labels[0]);
  const TextColumn text(job.table.columns[column], job.table.decimal_mark);
  const std::vector<double> positions =
      job.state.classes.value().positions(*text, job.table.decimal_mark);
  const std::vector<Cells> cells = {Cells(*text, positions)};
  job.rows = labelled_rows(job.table, cells, weight, job.tally.skipped);
  if (std::count(positions.begin(), positions.end(), LevelIndex::kUnseen) > 0) {
    if (const auto row = cells[0].find(job.rows, [](double position) { return position < 0; })) {
      double level = 0;
      Cells(*text).read({job.table.rows}, *row, 1, &level);
      fail_at(job.table, *row, column,
              fmt::format("training never saw the label {}; its classes are {}; spell the labels "
                          "alike in both files",
                          in_quotes(trimmed(text->levels[static_cast<Index>(level)])),
                          quoted_list(trained.classes)));
    }
  }
  job.result.y = gather(job, {column}, cells, job.storage.y);
}

void encode_quantities(EncodingJob& job, std::optional<Index> weight) {
  std::vector<Index> columns;
  std::vector<Cells> cells;
  for (const Index label : job.state.encoding.labels) {
    columns.push_back(job.require(label));
    cells.push_back(numeric_cells(job.table, columns.back(), job.rows));
  }
  job.rows = labelled_rows(job.table, cells, weight, job.tally.skipped);
  if (!columns.empty()) job.result.y = gather(job, columns, cells, job.storage.y);
}

void encode_clusters(EncodingJob& job, Index column) {
  const Column& source = job.table.columns[column];
  const Cells cells = source.is_text
                          ? Cells(source, level_keys(source.levels, job.table.decimal_mark))
                          : Cells(source);
  job.result.clusters = gather(job, {column}, {cells}, job.storage.clusters, "cluster");
}

}  // namespace

void encode_targets(EncodingJob& job, Labels labels) {
  const Encoding& trained = job.state.encoding;
  if (labels == Labels::required) {
    std::optional<Index> weight;
    if (trained.weight && job.matches[*trained.weight] != kNoColumn) {
      weight = job.matches[*trained.weight];
    } else if (trained.weight) {
      job.tally.lacks_weight = true;
    }
    (trained.task == Task::classification ? encode_classes : encode_quantities)(job, weight);
    if (weight) job.result.weights = gather_numbers(job, {*trained.weight}, job.storage.weights);
    if (trained.cluster && job.matches[*trained.cluster] != kNoColumn) {
      encode_clusters(job, job.matches[*trained.cluster]);
    }
  }
  if (!trained.offsets.empty()) {
    job.result.offsets = gather_numbers(job, trained.offsets, job.storage.offsets);
  }
}

}  // namespace ogive
