#include <fmt/core.h>
#include <ogive/predict.h>

#include "engine/capi/handles.h"

namespace ogive::capi {
namespace {

static_assert(Type{OGIVE_FLOAT64} == Type::float64 && Type{OGIVE_FLOAT32} == Type::float32 &&
              Type{OGIVE_INT64} == Type::int64 && Type{OGIVE_INT32} == Type::int32 &&
              Type{OGIVE_UINT8} == Type::uint8);
static_assert(Layout{OGIVE_DENSE} == Layout::dense &&
              Layout{OGIVE_SPARSE_ROWS} == Layout::sparse_rows &&
              Layout{OGIVE_SPARSE_COLUMNS} == Layout::sparse_columns);

MatrixView matrix_view(const OgiveMatrix& matrix, std::string_view name) {
  const auto expect = [&](bool condition, std::string_view fault) {
    if (!condition) throw BadArgument(fmt::format("{} has {}", name, fault));
  };
  expect(matrix.rows >= 0 && matrix.columns >= 0, "a negative size");
  expect(matrix.type >= OGIVE_FLOAT64 && matrix.type <= OGIVE_UINT8, "an unknown type");
  expect(matrix.layout >= OGIVE_DENSE && matrix.layout <= OGIVE_SPARSE_COLUMNS,
         "an unknown layout");
  MatrixView view;
  view.rows = matrix.rows;
  view.columns = matrix.columns;
  view.layout = static_cast<Layout>(matrix.layout);
  view.type = static_cast<Type>(matrix.type);
  view.values = matrix.values;
  if (!view.is_sparse()) {
    expect(matrix.values != nullptr || matrix.rows == 0 || matrix.columns == 0, "NULL values");
    view.row_stride = matrix.row_stride;
    view.column_stride = matrix.column_stride;
    return view;
  }
  for (const std::int32_t type : {matrix.start_type, matrix.index_type}) {
    expect(type == OGIVE_INT32 || type == OGIVE_INT64, "positions that are not int32 or int64");
  }
  view.starts = matrix.starts;
  view.indices = matrix.indices;
  view.start_type = static_cast<Type>(matrix.start_type);
  view.index_type = static_cast<Type>(matrix.index_type);
  return view;
}

std::vector<std::string> strings(const char* const* texts, Index count, const char* name) {
  if (count < 0) throw BadArgument(fmt::format("the number of {} is negative", name));
  std::vector<std::string> result;
  for (Index at = 0; at < count; ++at) {
    result.push_back(required_text((&required(texts, name))[at], name));
  }
  return result;
}

// Only a model that was fitted on an array has to be told which column is the label.
std::vector<std::string> label_columns(const TrainedModel& model, const OgiveOptions* options) {
  return model.encoder ? std::vector<std::string>() : training_options(options).roles.labels;
}

}  // namespace

EncodedTable rows_for(const TrainedModel& model, const OgiveData* data, Labels labels,
                      const OgiveOptions* options) {
  const Table* table = std::get_if<Table>(&required(data, "data").rows);
  const RuntimeOptions& runtime = runtime_of(options);
  EncodedTable rows = table != nullptr
                          ? encode(model, *table, labels, runtime, label_columns(model, options))
                          : encode(model, std::get<Arrays>(data->rows), labels, runtime);
  set_notes(rows.notes);
  return rows;
}

}  // namespace ogive::capi

using namespace ogive;
using namespace ogive::capi;

OgiveMatrix ogive_row_major(const void* values, int32_t type, int64_t rows, int64_t columns) {
  return {rows, columns, OGIVE_DENSE, type, values, columns, 1, nullptr, nullptr, 0, 0};
}

OgiveMatrix ogive_column_major(const void* values, int32_t type, int64_t rows, int64_t columns) {
  return {rows, columns, OGIVE_DENSE, type, values, 1, rows, nullptr, nullptr, 0, 0};
}

OgiveMatrix ogive_sparse_rows(const void* values, int32_t type, const void* indices,
                              const void* starts, int32_t index_type, int64_t rows,
                              int64_t columns) {
  return {rows, columns, OGIVE_SPARSE_ROWS, type,       values,    0,
          0,    starts,  indices,           index_type, index_type};
}

OgiveStatus ogive_data_from_arrays(const OgiveArrays* arrays, OgiveData** data) {
  return created(data, [&] {
    const auto& [x, y, weights, offsets, classes, clusters] = required(arrays, "arrays");
    return new OgiveData{Arrays{matrix_view(x, "x"), matrix_view(y, "y"),
                                matrix_view(weights, "weights"), matrix_view(offsets, "offsets"),
                                matrix_view(classes, "classes"),
                                matrix_view(clusters, "clusters")}};
  });
}

OgiveStatus ogive_data_from_columns(const OgiveColumn* columns, int64_t count, OgiveData** data) {
  return created(data, [&] {
    if (count < 1) throw BadArgument("there are no columns");
    Table table{.rows = required(columns, "columns").values.rows};
    for (const OgiveColumn& column : std::span(columns, count)) {
      table.columns.push_back({.name = required_text(column.name, "a column's name"),
                               .values = matrix_view(column.values, "a column"),
                               .is_text = column.levels != nullptr,
                               .levels = strings(column.levels, column.level_count, "levels")});
    }
    return new OgiveData{std::move(table)};
  });
}

OgiveStatus ogive_data_read(const char* const* paths, int64_t count, const OgiveModel* model,
                            const OgiveOptions* options, OgiveData** data) {
  return created(data, [&] {
    if (count < 1) throw BadArgument("there are no paths");
    const std::vector<std::string> files = strings(paths, count, "paths");
    const OgiveOptions& given = any_options(options);
    ReadOptions reading = given.reading;
    reading.runtime = runtime_of(options);
    if (model != nullptr) {
      const TrainedModel& trained = model_of(model);
      return new OgiveData{read_table(files, trained, reading, label_columns(trained, options))};
    }
    const Roles roles =
        given.for_estimates ? given.estimating.reading_roles() : given.training.reading_roles();
    return new OgiveData{read_table(files, roles, reading)};
  });
}

OgiveStatus ogive_data_rows(const OgiveData* data, int64_t* rows) {
  return guarded([&] {
    const Table* table = std::get_if<Table>(&required(data, "data").rows);
    required(rows, "rows") = table != nullptr ? table->rows : std::get<Arrays>(data->rows).x.rows;
  });
}

void ogive_data_free(OgiveData* data) { delete data; }
