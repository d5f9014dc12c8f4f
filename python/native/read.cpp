// Reading data files.
#include <ogive/predict.h>
#include <ogive/stored_table.h>

#include <unordered_map>

#include "engine/io/output_file.h"
#include "python/native/arrow.h"
#include "python/native/bindings.h"
#include "python/native/layout.h"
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

// What the package's `Table` holds: the columns but the labels, each with its name, its values, its
// levels or None, and the role that `encoding` has for its name.
void add_columns(const Table& table, const Encoding& encoding, const EncodedTable& rows,
                 nb::dict& fields) {
  constexpr std::array kRoles = {"ignore", "keep", "categorical", "text"};
  std::unordered_map<std::string_view, Index> trained;
  for (Index at = 0; at < std::ssize(encoding.columns); ++at)
    trained[encoding.columns[at].name] = at;
  const bool labelled = table.has_header || !rows.y.absent();
  nb::list columns;
  for (const Column& column : table.columns) {
    const auto found = trained.find(column.name);
    const bool known = found != trained.end();
    if (known && labelled && std::ranges::count(encoding.labels, found->second) > 0) continue;
    const ColumnKind kind = known ? encoding.columns[found->second].kind : ColumnKind::number;
    columns.append(nb::make_tuple(column.name, share(column.values, table.storage).attr("ravel")(),
                                  column.is_text ? nb::cast(column.levels) : nb::none(),
                                  kRoles.at(static_cast<int>(kind))));
  }
  fields["columns"] = columns;
  fields["has_header"] = table.has_header;
  fields["decimal_mark"] = std::string(1, table.decimal_mark);
  fields["kept"] = to_array({rows.source_rows.begin(), rows.source_rows.end()});
}

nb::dict fields_of(const EncodedTable& rows, const std::vector<std::string>& classes) {
  nb::dict fields;
  fields["x"] = share(rows.x, rows.storage);
  fields["y"] = rows.y.absent() ? nb::none() : share(rows.y, rows.storage);
  fields["classes"] = classes;
  fields["notes"] = rows.notes;
  return fields;
}

nb::dict encoded_for(const TrainedModel& model, const Table& table, const Roles& roles,
                     RuntimeOptions& runtime) {
  for (const auto* names :
       {&roles.ignore, &roles.categorical, &roles.text, &roles.keep, &roles.only}) {
    if (!names->empty()) throw OptionError("the model already says what each column is for");
  }
  const bool labelled = !roles.labels.empty() || table.feature_indices;
  const EncodedTable rows = unlocked(runtime, [&] {
    return encode(model, table, labelled ? Labels::required : Labels::unused, runtime);
  });
  nb::dict fields = fields_of(rows, model.options.fractional_labels ? Notes() : model.classes);
  if (model.encoder) fields["layout"] = layout_of(model.encoder->encoding());
  if (!table.feature_indices) add_columns(table, model.encoder->encoding(), rows, fields);
  return fields;
}

std::vector<std::string> paths_of(const nb::list& names) {
  std::vector<std::string> paths;
  for (const nb::handle name : names) paths.push_back(path_of(name));
  return paths;
}

Notes convert_files(const nb::list& names, const nb::bytes& output,
                    const std::vector<std::string>& spelt, const nb::dict& options) {
  const std::vector<std::string> paths = paths_of(names);
  ReadOptions reading;
  set_options(options, reading, reading.runtime);
  OutputFile file(path_of(output));
  Conversion done =
      unlocked(reading.runtime, [&] { return convert(paths, file.sink(), spelt, reading); });
  file.commit();
  return std::move(done.notes);
}

nb::dict read_files(const nb::list& names, const nb::dict& options, const std::string& date_format,
                    const Model* model) {
  const std::vector<std::string> paths = paths_of(names);
  ReadOptions reading;
  Roles roles{.task = Task::regression};
  set_options(options, reading, roles, reading.runtime);
  if (roles.weight || !roles.offsets.empty()) {
    throw OptionError("read returns features and labels alone; it takes no weight or offset");
  }
  RuntimeOptions& runtime = reading.runtime;
  const bool knows_columns = model != nullptr && model->trained.encoder;
  Table table = unlocked(runtime, [&] {
    return knows_columns ? read_table(paths, model->trained, reading)
                         : read_table(paths, roles, reading);
  });
  if (knows_columns || (model != nullptr && table.feature_indices)) {
    return encoded_for(model->trained, table, roles, runtime);
  }
  const Encoder encoder = unlocked(runtime, [&] {
    return learn_any(table, roles, {Form::codes, date_format, runtime});
  });
  const Encoding& encoding = encoder.encoding();
  const Labels labels = encoding.labels.empty() ? Labels::unused : Labels::required;
  const EncodedTable rows =
      unlocked(runtime, [&] { return encode(encoder, table, labels, runtime); });
  nb::dict fields = fields_of(rows, encoding.classes);
  fields["layout"] = layout_of(encoding);
  if (!is_identity(encoding)) add_columns(table, encoding, rows, fields);
  return fields;
}

}  // namespace

void bind_read(nb::module_& module) {
  read_arrow_here();
  module.def("convert", convert_files);
  module.def("read", read_files, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace ogive::python
