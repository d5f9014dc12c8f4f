// A checkpoint, as bytes. docs/checkpoints.md gives the layout.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "engine/solvers/journal.h"

namespace ogive {

/// What a checkpoint's records hold for.
struct JobIdentity {
  std::uint64_t data = 0;
  /// The options that are not at their defaults, by name.
  std::map<std::string, std::string> options = {};
};

struct Checkpoint {
  JobIdentity job;
  Journal::Records records;
};

/// Replaces the file whole, or not at all. Throws `FileError`.
void write_checkpoint(const std::string& path, const JobIdentity& job,
                      const Journal::Records& records);

/// Empty if there is no such file. Throws `FileError`, or `InputError` if it is something else.
std::string checkpoint_bytes(const std::string& path);

/// Throws `InputError`, naming `path`, for bytes that are damaged or of a newer version.
Checkpoint parse_checkpoint(std::string_view bytes, const std::string& path);

}  // namespace ogive
