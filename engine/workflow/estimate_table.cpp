#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogive/estimate_table.h>
#include <ogive/option_table.h>

#include <algorithm>

#include "engine/runtime/buffer.h"
#include "engine/table/encode_pieces.h"
#include "engine/table/learn_encoding.h"
#include "engine/table/wording.h"
#include "engine/workflow/bad_values.h"
#include "kernels/rows.h"

namespace ogive {
namespace {

// The matrix column of each column that was asked for.
std::vector<Index> find_columns(const Table& table, const Encoder& encoder,
                                const TableEstimateOptions& options, TableEstimate& result) {
  std::vector<Index> columns;
  for (const std::string& name : options.columns) {
    const Index source = table.find(name);
    const ColumnEncoding& column = encoder.encoding().columns[source];
    const auto block = std::ranges::find(encoder.blocks(), source, &TermBlock::source);
    if (block == encoder.blocks().end())
      throw InputError(fmt::format("column {} has no values", in_quotes(column.name)));
    if (std::ranges::count(columns, block->first) > 0) {
      throw OptionError(fmt::format("--column names {} twice", in_quotes(column.name)));
    }
    const bool two_words =
        result.distribution == Distribution::bernoulli && column.levels.size() == 2;
    if (column.kind == ColumnKind::category && result.distribution != Distribution::categorical &&
        !two_words) {
      throw InputError(fmt::format(
          "column {} holds text ({}), so it cannot be {}; use --distribution categorical",
          in_quotes(column.name), quoted_list(column.levels), name_of(result.distribution)));
    }
    columns.push_back(block->first);
    result.columns.push_back(column.name);
    result.levels = column.levels;
  }
  return columns;
}

}  // namespace

Roles TableEstimateOptions::reading_roles() const {
  if (columns.empty()) throw OptionError("say which column to estimate with --column");
  const bool categorical = estimate.distribution == Distribution::categorical;
  return {.task = Task::unlabelled,
          .weight = weight,
          .categorical = categorical ? columns : Notes(),
          .only = columns};
}

std::string TableEstimate::name_of(const ParameterEstimate& parameter) const {
  const std::vector<std::string>& known =
      distribution == Distribution::categorical ? levels : columns;
  std::vector<std::string> names;
  for (const Index at : parameter.indices) {
    names.push_back(at < std::ssize(known) ? known[at]
                                           : fmt::format("unseen {}", at + 1 - std::ssize(known)));
  }
  if (distribution == Distribution::bernoulli && !levels.empty()) names = {levels.back()};
  return names.empty() ? parameter.name
                       : fmt::format("{}({})", parameter.name, fmt::join(names, ", "));
}

TableEstimate estimate(const StoredTable& stored, const TableEstimateOptions& options) {
  const Pieces& pieces = *stored.pieces;
  TableEstimate result{.distribution = options.estimate.distribution,
                       .level = options.estimate.level,
                       .estimator = Estimator(options.estimate),
                       .notes = pieces.notes};
  pieces.for_each([](const Table& piece) {
    if (piece.feature_indices) throw InputError("an estimate needs a table, not LIBSVM data");
  });
  const EncodingOptions how{.form = Form::codes, .runtime = options.runtime};
  const Encoder encoder(learn_encoding(pieces, options.reading_roles(), how, result.notes));
  Table table;
  const EncodedTable rows = encode_pieces(encoder, pieces, Labels::required, how.runtime, table);
  const std::vector<Index> columns = find_columns(table, encoder, options, result);

  MatrixView x = rows.x;
  Buffer<double> reordered;
  if (!std::ranges::is_sorted(columns)) {
    reordered.resize(x.rows * x.columns);
    for (Index at = 0; at < x.columns; ++at)
      kernels::gather(x, columns[at], {0, x.rows}, &reordered[at * x.rows]);
    x = MatrixView::column_major(reordered.data(), x.rows, x.columns);
  }
  try {
    result.estimator.update(x, rows.weights, options.runtime);
  } catch (const BadValue& error) {
    refuse_value({error.row, columns[error.column], error.problem}, table, encoder, rows);
  }
  result.estimate = result.estimator.estimate();
  if (result.estimate.missing_weight > 0) {
    result.notes.push_back(fmt::format("left out for a missing value: {} of {} rows",
                                       result.estimate.missing_weight,
                                       result.estimate.missing_weight + result.estimate.weight));
  }
  result.notes.insert(result.notes.end(), result.estimate.notes.begin(),
                      result.estimate.notes.end());
  return result;
}

}  // namespace ogive
