#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/read.h>

#include <algorithm>

#include "engine/io/input.h"
#include "engine/io/readers.h"
#include "engine/table/column_roles.h"
#include "engine/table/match_columns.h"
#include "engine/table/numbers.h"
#include "engine/table/unicode.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

void check(const std::vector<std::string>& paths, const ReadOptions& options) {
  if (paths.empty()) throw OptionError("no data file is given");
  if (std::count(paths.begin(), paths.end(), "-") > 1) {
    throw OptionError("standard input (-) can be read only once");
  }
  if (!options.decimal.empty() && options.decimal != "." && options.decimal != ",") {
    throw OptionError(
        fmt::format("--decimal must be . or , and not {}", in_quotes(options.decimal)));
  }
  if (options.skip_lines.value_or(0) < 0) throw OptionError("--skip-lines must not be negative");
}

void expect_name(const std::string& name, Expectations& expected) {
  expected.names.push_back(plain_number(name) ? name : name_key(name));
}

Table read_file(const std::string& path, const ReadOptions& options, const Expectations& expected,
                bool libsvm_in_doubt, const Executor& executor) {
  const Input input = open_input(path, options.encoding);
  Chunk text = {input.text};
  for (Index i = 0; i < options.skip_lines.value_or(0) && !text.text.empty(); ++i) text.skip_line();

  const bool libsvm =
      options.format == FileFormat::automatic
          ? options.separator.empty() && looks_like_libsvm(text.text).value_or(libsvm_in_doubt)
          : options.format == FileFormat::libsvm;
  return (libsvm ? read_libsvm : read_delimited)(input.name, text, options, expected, executor);
}

Table read_files(const std::vector<std::string>& paths, const ReadOptions& options,
                 Expectations expected, bool libsvm_in_doubt) {
  check(paths, options);
  const Executor executor(options.runtime);
  std::vector<Table> tables(paths.size());
  tables[0] = read_file(paths[0], options, expected, libsvm_in_doubt, executor);
  if (paths.size() == 1) return std::move(tables[0]);

  // The first file shows what the others hold, even if they have no header of their own.
  const Table& first = tables[0];
  Encoding columns = {.has_header = first.has_header, .feature_indices = first.feature_indices};
  for (const Column& column : first.columns) {
    columns.columns.push_back({.name = column.name});
    if (first.has_header) expect_name(column.name, expected);
  }
  expected.width = std::ssize(first.columns);
  expected.text_columns = [&](const Table& table) {
    std::vector<bool> text(table.columns.size());
    if (table.columns.size() != first.columns.size() && !(first.has_header && table.has_header))
      return text;
    if (table.feature_indices.has_value() != first.feature_indices.has_value()) return text;
    const std::vector<Index> matches = match_columns(columns, table);
    for (std::size_t i = 0; i < matches.size(); ++i) {
      if (matches[i] != kNoColumn) text[matches[i]] = first.columns[i].is_text;
    }
    return text;
  };
  const auto read_one = [&](Index i) {
    tables[i + 1] =
        read_file(paths[i + 1], options, expected, first.feature_indices.has_value(), executor);
  };
  // With a file for each thread, even their decompression runs side by side.
  const Index others = std::ssize(paths) - 1;
  if (others >= executor.threads()) {
    executor.for_each(others, 1e6, read_one);
  } else {
    for (Index i = 0; i < others; ++i) read_one(i);
  }
  return concatenate(tables, executor);
}

}  // namespace

Table read_table(const std::vector<std::string>& paths, const Roles& roles,
                 const ReadOptions& options) {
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
      text.push_back(role == Role::categorical || role == Role::text ||
                     (role == Role::label && roles.task == Task::classification));
    }
    return text;
  };
  return read_files(paths, options, std::move(expected), false);
}

Table read_table(const std::vector<std::string>& paths, const Encoding& trained,
                 const ReadOptions& options) {
  Expectations expected = {.width = std::ssize(trained.columns)};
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
  expected.is_known_value = [&](std::string_view cell) {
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
  return read_files(paths, options, std::move(expected), trained.feature_indices.has_value());
}

}  // namespace ogive
