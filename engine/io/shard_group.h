// A table as one run of bytes, with each column in the smallest type that holds it exactly. Shard
// files and the temporary files of a large input are made of these. docs/scale.md has the layout.
#pragma once

#include <ogive/table.h>

#include <functional>
#include <memory>
#include <string_view>

#include "engine/runtime/executor.h"

namespace ogive {

/// Groups and the arrays in them begin at multiples of this.
constexpr Index kGroupAlignment = 64;
/// A group's first bytes are left to whoever stores it.
constexpr Index kGroupHeaderBytes = 16;

/// Writes to the place that `room` returns for the group's size, and returns those bytes.
std::string_view write_group(const Table& table, const Executor& executor,
                             const std::function<char*(Index bytes)>& room);

/// The table points into `bytes`, which `owner` keeps alive. Throws `InputError` if the parts do
/// not fit together; with `check_cells`, also if the entries of LIBSVM data do not.
Table read_group(std::string_view bytes, std::shared_ptr<const void> owner, bool check_cells);

}  // namespace ogive
