// Encoding the columns of a data frame.
#include <list>

#include "engine/workflow/bayes_columns.h"
#include "engine/workflow/family.h"
#include "python/native/bindings.h"
#include "python/native/layout.h"
#include "python/native/options.h"
#include "python/native/unlocked.h"

namespace ogive::python {
namespace {

// Borrows from the package's `Table`.
struct BorrowedTable {
  explicit BorrowedTable(nb::handle source) {
    table.rows = static_cast<Index>(nb::len(source));
    table.has_header = nb::cast<bool>(source.attr("has_header"));
    table.decimal_mark = nb::cast<std::string>(source.attr("decimal_mark")).at(0);
    for (const nb::handle column : source.attr("parts")) {
      add(nb::cast<std::string>(column[0]), column[1]);
      if (column[2].is_none()) continue;
      table.columns.back().is_text = true;
      table.columns.back().levels = nb::cast<std::vector<std::string>>(column[2]);
    }
  }

  void add(std::string name, nb::handle values) {
    const Borrowed& borrowed = held.emplace_back(values);
    table.columns.push_back({.name = std::move(name), .values = *borrowed});
  }

  std::list<Borrowed> held;
  Table table;
};

TableEncoder learn(nb::handle source, nb::handle weights, const nb::dict& options) {
  BorrowedTable borrowed(source);
  const TrainOptions train = Settings(options).train;
  Roles roles = train.roles;
  roles.task = Task::unlabelled;
  if (!weights.is_none()) borrowed.add(roles.weight.emplace("(sample_weight)"), weights);
  EncodingOptions how{find_family(train.model.model).form(train.model), train.date_format,
                      train.solver.runtime};
  return unlocked(how.runtime, [&] {
    Notes notes;
    const auto learn_once = [&] {
      notes.clear();
      Encoding encoding = learn_encoding(borrowed.table, roles, how, notes);
      if (std::exchange(encoding.weight, std::nullopt)) encoding.columns.pop_back();
      return Encoder(std::move(encoding));
    };
    Encoder encoder = learn_once();
    if (const auto names = categorical_numbers(encoder, train.model); !names.empty()) {
      roles.categorical.insert(roles.categorical.end(), names.begin(), names.end());
      encoder = learn_once();
    }
    return TableEncoder{std::move(encoder), std::move(notes)};
  });
}

Encoded encode_table(const TableEncoder& encoder, nb::handle source, int threads) {
  const BorrowedTable borrowed(source);
  RuntimeOptions runtime{.threads = threads};
  const auto encode = [&] {
    return encoder.encoder.encode(borrowed.table, Labels::unused, runtime);
  };
  return {unlocked(runtime, encode), source.attr("parts")};
}

}  // namespace

bool is_identity(const Encoding& encoding) {
  return encoding.offsets.empty() &&
         std::ranges::all_of(encoding.columns, [](const ColumnEncoding& column) {
           return column.kind == ColumnKind::unused ||
                  (column.kind == ColumnKind::number && !column.has_missing &&
                   column.date_format.empty());
         });
}

void bind_tables(nb::module_& module) {
  nb::class_<Encoded>(module, "Encoded")
      .def_prop_ro(
          "shape",
          [](const Encoded& own) { return nb::make_tuple(own.rows.x.rows, own.rows.x.columns); })
      .def_prop_ro("notes", [](const Encoded& own) { return own.rows.notes; })
      .def("matrix",
           [](const Encoded& own) { return share(own.rows.x, own.rows.storage).attr("copy")(); });
  nb::class_<TableEncoder>(module, "Encoder")
      .def_ro("notes", &TableEncoder::notes)
      .def_prop_ro("layout",
                   [](const TableEncoder& own) { return layout_of(own.encoder.encoding()); })
      .def_prop_ro("is_identity",
                   [](const TableEncoder& own) { return is_identity(own.encoder.encoding()); })
      .def("encode", encode_table);
  module.def("learn_encoder", learn, nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace ogive::python
