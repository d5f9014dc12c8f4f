// Reading data files.
#include <ogive/predict.h>

#include "python/native/bindings.h"
#include "python/native/model.h"
#include "python/native/options.h"
#include "python/native/unlocked.h"

namespace ogive::python {
namespace {

// The labels are numbers if they all read as such, and otherwise classes.
Encoder learn_any(Table& table, Roles roles, const EncodingOptions& how) {
  if (!table.feature_indices && roles.labels.empty()) roles.task = Task::unlabelled;
  const Index label = roles.labels.empty() ? 0 : table.find(roles.labels[0]);
  try {
    Notes notes = table.notes;
    Encoder encoder(learn_encoding(table, roles, how, notes));
    table.notes = std::move(notes);
    return encoder;
  } catch (const InputError&) {
    if (roles.task == Task::unlabelled || roles.labels.size() > 1 ||
        !table.columns[label].is_text) {
      throw;
    }
    roles.task = Task::classification;
    return Encoder(learn_encoding(table, roles, how, table.notes));
  }
}

// Each column but the labels: its name, values, levels or None, and the role that it was given.
nb::list columns_of(const Table& table, const Encoding& encoding) {
  constexpr std::array kRoles = {"ignore", "keep", "categorical", "text"};
  nb::list columns;
  for (Index at = 0; at < std::ssize(table.columns); ++at) {
    if (std::ranges::count(encoding.labels, at) > 0) continue;
    const Column& column = table.columns[at];
    columns.append(nb::make_tuple(column.name, share(column.values, table.storage).attr("ravel")(),
                                  column.is_text ? nb::cast(column.levels) : nb::none(),
                                  kRoles.at(static_cast<int>(encoding.columns[at].kind))));
  }
  return columns;
}

bool is_plain(const ColumnEncoding& column) {
  return column.kind == ColumnKind::unused ||
         (column.kind == ColumnKind::number && !column.has_missing && column.date_format.empty());
}

nb::dict fields_of(const EncodedTable& rows, const std::vector<std::string>& classes) {
  nb::dict fields;
  fields["x"] = share(rows.x, rows.storage);
  fields["y"] = rows.y.absent() ? nb::none() : share(rows.y, rows.storage);
  fields["classes"] = classes;
  fields["notes"] = rows.notes;
  return fields;
}

nb::dict read_files(const nb::list& names, const nb::dict& options, const std::string& date_format,
                    const Model* model) {
  std::vector<std::string> paths;
  for (const nb::handle name : names) {
    const auto bytes = nb::cast<nb::bytes>(name);
    paths.emplace_back(bytes.c_str(), bytes.size());
  }
  ReadOptions reading;
  Roles roles{.task = Task::regression};
  set_options(options, reading, roles, reading.runtime);
  if (roles.weight || !roles.offsets.empty()) {
    throw OptionError("read returns features and labels alone; it takes no weight or offset");
  }
  RuntimeOptions& runtime = reading.runtime;
  if (model != nullptr) {
    const TrainedModel& trained = model->trained;
    const bool asked = !roles.labels.empty();
    if (trained.encoder) roles.labels.clear();
    const auto read = [&] {
      const Table table = read_table(paths, trained, reading, roles.labels);
      const Labels labels = asked || table.feature_indices ? Labels::required : Labels::unused;
      return encode(trained, table, labels, runtime, roles.labels);
    };
    const EncodedTable rows = unlocked(runtime, read);
    if (!rows.offsets.absent()) throw OptionError("read cannot return this model's offsets");
    return fields_of(rows, trained.options.fractional_labels ? Notes() : trained.classes);
  }
  Table table = unlocked(runtime, [&] { return read_table(paths, roles, reading); });
  const Encoder encoder = unlocked(runtime, [&] {
    return learn_any(table, roles, {Form::codes, date_format, runtime});
  });
  const Encoding& encoding = encoder.encoding();
  const Labels labels = encoding.labels.empty() ? Labels::unused : Labels::required;
  const EncodedTable rows =
      unlocked(runtime, [&] { return encode(encoder, table, labels, runtime); });
  nb::dict fields = fields_of(rows, encoding.classes);
  if (std::ranges::all_of(encoding.columns, is_plain)) return fields;
  fields["columns"] = columns_of(table, encoding);
  fields["has_header"] = table.has_header;
  fields["decimal_mark"] = std::string(1, table.decimal_mark);
  fields["kept"] = to_array({rows.source_rows.begin(), rows.source_rows.end()});
  return fields;
}

}  // namespace

void bind_read(nb::module_& module) {
  module.def("read", read_files, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace ogive::python
