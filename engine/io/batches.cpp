#include "engine/io/batches.h"

#include <fmt/core.h>
#include <ogive/errors.h>
#include <sys/stat.h>

#include <algorithm>
#include <numeric>

#include "engine/io/readers.h"
#include "engine/runtime/peers.h"
#include "engine/table/match_columns.h"
#include "engine/table/numbers.h"
#include "engine/table/pieces.h"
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

// Negative for what can be read only once.
Index size_of(const std::string& path) {
  struct stat status = {};
  if (path == "-") return -1;
  return stat(path.c_str(), &status) != 0 ? 0 : S_ISREG(status.st_mode) ? status.st_size : -1;
}

struct Assignment {
  Index first = 0;
  Index end = 0;
  /// Set where there are more ranks than files.
  std::optional<Share> share = {};
};

// Rows keep their order across the ranks.
Assignment assign(const std::vector<Index>& sizes, const Peers& peers) {
  const Index files = std::ssize(sizes);
  const Index rank = peers.rank();
  const Index ranks = peers.size();
  if (ranks == 1 || std::ranges::min(sizes) < 0) return {0, rank == 0 ? files : 0};
  if (files < ranks) {
    const Index file = rank * files / ranks;
    const auto first_rank = [&](Index of) { return (of * ranks + files - 1) / files; };
    return {file, file + 1,
            Share{rank - first_rank(file), first_rank(file + 1) - first_rank(file)}};
  }
  // Laid end to end, a file goes to the rank whose stretch holds its middle.
  const Index stretch = std::accumulate(sizes.begin(), sizes.end(), Index{0}) / ranks + 1;
  Assignment own;
  for (Index file = 0, before = 0; file < files; before += sizes[file++]) {
    const Index reader = (before + sizes[file] / 2) / stretch;
    own.first += reader < rank ? 1 : 0;
    own.end += reader <= rank ? 1 : 0;
  }
  return own;
}

Encoding names_of(const Table& table) {
  Encoding names = {.has_header = table.has_header, .feature_indices = table.feature_indices};
  for (const Column& column : table.columns) names.columns.push_back({.name = column.name});
  return names;
}

// The positions in `table` of the columns of `first`.
std::vector<Index> align(const Table& first, const Table& table) {
  const auto fail = [&](std::string_view difference) {
    throw InputError(fmt::format("{} and {} cannot be read as one: {}", name_of(first),
                                 name_of(table), difference));
  };
  if (first.feature_indices.has_value() != table.feature_indices.has_value()) {
    fail("only one is LIBSVM data");
  }
  if (table.columns.size() != first.columns.size() && !(first.has_header && table.has_header)) {
    fail(fmt::format("they have {} and {} columns", first.columns.size(), table.columns.size()));
  }
  std::vector<Index> matches = match_columns(names_of(first), table);
  const auto lacking = std::find(matches.begin(), matches.end(), kNoColumn);
  if (lacking != matches.end()) {
    fail("the second lacks the column " + in_quotes(first.columns[lacking - matches.begin()].name));
  }
  return matches;
}

Table aligned(const Table& first, Table table) {
  std::vector<Column> columns;
  for (const Index match : align(first, table)) {
    columns.push_back(std::move(table.columns[match]));
    columns.back().name = first.columns[columns.size() - 1].name;
  }
  table.columns = std::move(columns);
  table.has_header = first.has_header;
  // What holds for a thousand files is said of the first.
  for (const std::string& note : first.notes) {
    if (note.starts_with(name_of(first) + ": separated by"))
      std::erase(table.notes, name_of(table) + note.substr(name_of(first).size()));
  }
  return table;
}

// Gives a later file's batch the columns of the first file.
Batch aligned(const std::shared_ptr<const Table>& first, Batch batch, bool begins_file) {
  const Index extra = std::ssize(batch.table.columns) - std::ssize(first->columns);
  batch.table = aligned(*first, std::move(batch.table));
  if (begins_file && extra > 0) {
    batch.table.notes.push_back(fmt::format("{}: left out {} that {} lacks", name_of(batch.table),
                                            count_of(extra, "column"), name_of(*first)));
  }
  if (batch.reload) {
    batch.reload = [first, reload = batch.reload] { return aligned(*first, reload()); };
  }
  return batch;
}

// Its text columns are those that later files are to read as text.
std::shared_ptr<const Table> first_head(const Table& table, const Expectations& expected) {
  Table head = head_of(table);
  head.notes = table.notes;
  const std::vector<bool> wanted = expected.text_columns(head);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    head.columns[i].is_text =
        wanted[i] || !std::ranges::all_of(table.columns[i].levels, means_missing_number);
  }
  return std::make_shared<Table>(std::move(head));
}

// The first file shows what the others hold, even if they have no header of their own.
Expectations expect_like(const Table& first, Expectations expected) {
  for (const Column& column : first.columns) {
    if (first.has_header) expect_name(column.name, expected);
  }
  expected.width = std::ssize(first.columns);
  expected.libsvm = first.feature_indices.has_value();
  expected.text_columns = [&first, names = names_of(first)](const Table& table) {
    std::vector<bool> text(table.columns.size());
    if (table.columns.size() != first.columns.size() && !(first.has_header && table.has_header))
      return text;
    if (table.feature_indices.has_value() != first.feature_indices.has_value()) return text;
    const std::vector<Index> matches = match_columns(names, table);
    for (std::size_t i = 0; i < matches.size(); ++i) {
      if (matches[i] != kNoColumn) text[matches[i]] = first.columns[i].is_text;
    }
    return text;
  };
  return expected;
}

// The end of the run of files from `file` on that can all be held at once, even if compressed.
Index end_of_small_files(const std::vector<Index>& sizes, Index file, Index end, Index room) {
  constexpr Index kUsualRatio = 8;
  while (file < end && sizes[file] >= 0 && (room -= kUsualRatio * sizes[file]) >= 0) ++file;
  return file;
}

}  // namespace

void read_batches(const std::vector<std::string>& paths, const ReadOptions& options,
                  Expectations expected, const Batching& batching, const BatchVisitor& visit) {
  check(paths, options);
  const Executor executor(options.runtime);
  std::vector<Index> sizes(paths.size());
  std::ranges::transform(paths, sizes.begin(), size_of);
  const Assignment own = assign(sizes, batching.shared ? Peers(executor) : Peers(nullptr));
  if (own.first == own.end) return;

  std::shared_ptr<const Table> first;
  bool wanted = true;
  const auto visit_first = [&](Batch batch) {
    if (!first && paths.size() > 1) first = first_head(batch.table, expected);
    return own.first == 0 && (wanted = visit(std::move(batch)));
  };
  constexpr Index kGlimpse = 1 << 20;
  const Batching glimpse = {kGlimpse, kGlimpse, batching.keep_spellings};
  read_file(paths[0],
            {options, expected, own.first == 0 ? batching : glimpse, executor,
             own.first == 0 ? own.share : std::nullopt, paths.size() == 1},
            visit_first);
  if (!first) return;

  expected = expect_like(*first, std::move(expected));
  const auto read_later = [&](Index file, const BatchVisitor& visitor) {
    bool begins = own.share.value_or(Share{}).index == 0;
    read_file(paths[file], {options, expected, batching, executor, own.share}, [&](Batch batch) {
      return visitor(aligned(first, std::move(batch), std::exchange(begins, false)));
    });
  };
  for (Index file = std::max<Index>(own.first, 1); wanted && file < own.end;) {
    const Index count = end_of_small_files(sizes, file, own.end, batching.whole_bytes) - file;
    if (count < std::max(executor.threads(), 2)) {
      read_later(file++, [&](Batch batch) { return wanted = visit(std::move(batch)); });
      continue;
    }
    // With a file for each thread, even their decompression runs side by side.
    std::vector<std::vector<Batch>> read(count);
    executor.for_each(count, 1e6, [&](Index i) {
      read_later(file + i, [&](Batch batch) { return read[i].push_back(std::move(batch)), true; });
    });
    for (std::vector<Batch>& batches : read) {
      for (Batch& batch : batches) wanted = wanted && visit(std::move(batch));
    }
    file += count;
  }
}

}  // namespace ogive
