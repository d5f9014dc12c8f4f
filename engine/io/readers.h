// One file's text as a table.
#pragma once

#include <ogive/read.h>

#include <optional>
#include <string_view>
#include <vector>

#include "engine/io/sample.h"
#include "engine/runtime/executor.h"

namespace ogive {

Table read_delimited(const std::string& file, const Chunk& text, const ReadOptions& options,
                     const Expectations& expected, const Executor& executor);

/// Empty where the first lines could be either LIBSVM labels or a table of one column.
std::optional<bool> looks_like_libsvm(std::string_view text);

Table read_libsvm(const std::string& file, const Chunk& text, const ReadOptions& options,
                  const Expectations& expected, const Executor& executor);

/// The rows of all `tables`, with the first one's columns.
Table concatenate(const std::vector<Table>& tables, const Executor& executor);

}  // namespace ogive
