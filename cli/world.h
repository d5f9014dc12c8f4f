// The processes that a launcher such as mpirun has started beside this one.
#pragma once

#include <ogive/read.h>

#include <functional>
#include <optional>
#include <string>

#include "cli/command.h"

namespace ogive::cli {

/// Runs a command, and passes an error to `fail` on one rank only. Under a launcher, `shared` work
/// runs on all ranks, of which only the first has a standard output; other work runs on the first.
Status run_in_world(bool shared, const std::function<Status()>& work,
                    const std::function<Status(bool silent)>& fail);

bool is_first_rank();

/// Sets the ranks and, unless they are set, this rank's part of the machine's threads and memory.
void join_world(RuntimeOptions& runtime, ReadOptions& reading);

/// Every rank does the work of making a file, and the others send theirs nowhere.
void keep_on_first_rank(std::optional<std::string>& output);

}  // namespace ogive::cli
