#include <ogive/read.h>

#include <algorithm>

#include "engine/io/readers.h"
#include "engine/runtime/memory_limit.h"
#include "engine/table/column_roles.h"
#include "engine/table/match_columns.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"

namespace ogive {
namespace {

Table read_whole(const std::vector<std::string>& paths, const ReadOptions& options,
                 const Expectations& expected) {
  const Index memory = memory_bytes(options);
  const auto limit = options.memory.empty() ? nullptr : limit_memory(memory);
  Batching batching = Batching::within(memory);
  if (!limit) batching.whole_bytes = memory;
  std::vector<Table> tables;
  bool compact = false;
  read_batches(paths, options, expected, batching, [&](Batch batch) {
    tables.push_back(std::move(batch.table));
    compact = compact || batch.compact;
    return true;
  });
  Table table = tables.size() == 1 && !compact ? std::move(tables[0])
                                               : concatenate(tables, Executor(options.runtime));
  if (limit)
    table.storage =
        std::make_shared<std::array<decltype(table.storage), 2>>(std::array{table.storage, limit});
  return table;
}

}  // namespace

void expect_name(const std::string& name, Expectations& expected) {
  expected.names.push_back(plain_number(name) ? name : name_key(name));
}

Expectations expectations_of(const Roles& roles) {
  Expectations expected;
  for (const auto* names : {&roles.labels, &roles.offsets, &roles.ignore, &roles.categorical,
                            &roles.text, &roles.keep, &roles.only}) {
    for (const std::string& name : *names) {
      if (!plain_number(name)) expect_name(name, expected);
    }
  }
  expected.text_columns = [&](const Table& table) {
    std::vector<bool> text;
    for (const Role role : resolve_roles(table, roles).roles) {
      text.push_back(role == Role::categorical || role == Role::text || role == Role::cluster ||
                     (role == Role::label && roles.task == Task::classification));
    }
    return text;
  };
  return expected;
}

Expectations expectations_of(const Encoding& trained) {
  Expectations expected = {.width = std::ssize(trained.columns),
                           .libsvm = trained.feature_indices.has_value()};
  std::vector<const std::vector<std::string>*> values;
  Index features = 0;
  Index texts = 0;
  for (const ColumnEncoding& column : trained.columns) {
    if (trained.has_header) expect_name(column.name, expected);
    if (column.kind == ColumnKind::category) values.push_back(&column.levels);
    features += column.kind != ColumnKind::unused ? 1 : 0;
    texts += column.kind > ColumnKind::number || !column.date_format.empty() ? 1 : 0;
  }
  expected.only_text = features == 1 && texts == 1;
  expected.is_known_value = [&trained, values](std::string_view cell) {
    // Levels that are not sorted as text are numbers, which show a row to be data anyway.
    return std::count(trained.classes.begin(), trained.classes.end(), cell) > 0 ||
           std::any_of(values.begin(), values.end(), [&](const auto* levels) {
             return std::binary_search(levels->begin(), levels->end(), cell);
           });
  };
  expected.text_columns = [&](const Table& table) {
    std::vector<bool> text(table.columns.size());
    // Without a header, the table may yet lose an empty last column.
    if (!table.has_header && table.columns.size() > trained.columns.size()) return text;
    const std::vector<Index> matches = match_columns(trained, table);
    for (Index i = 0; i < std::ssize(matches); ++i) {
      const ColumnKind kind = trained.columns[i].kind;
      if (matches[i] == kNoColumn) continue;
      text[matches[i]] = kind == ColumnKind::category || kind == ColumnKind::words ||
                         (trained.task == Task::classification && i == trained.labels.at(0));
    }
    return text;
  };
  return expected;
}

Table read_table(const std::vector<std::string>& paths, const Roles& roles,
                 const ReadOptions& options) {
  return read_whole(paths, options, expectations_of(roles));
}

Table read_table(const std::vector<std::string>& paths, const Encoding& trained,
                 const ReadOptions& options) {
  return read_whole(paths, options, expectations_of(trained));
}

}  // namespace ogive
