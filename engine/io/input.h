// A file's content, all at once or through a window that moves along it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "engine/runtime/buffer.h"

namespace ogive {

struct Input {
  /// For messages.
  std::string name = {};
  /// The bytes at hand. A reader removes from the front those that it is done with.
  std::string_view text = {};
  /// Writes the next bytes after `text`, and returns how many: 0 at the end. Unset once `text`
  /// reaches the end.
  std::function<std::size_t(char* out, std::size_t room)> more = {};
  /// A guess at how many bytes `more` has in all.
  Index expected = 0;
  /// Keeps a mapped file's bytes alive. Null where `text` lies in `window`.
  std::shared_ptr<const void> mapping = {};
  Buffer<char> window = {};

  /// Makes `text` at least this long, or else all that is left. It may move.
  void fill(Index bytes);
};

/// Opens `path`, or standard input for "-", as it is.
Input open_bytes(const std::string& path);
/// Reads an open file from where it stands, and closes it in the end.
Input open_bytes(std::string name, int descriptor);

/// Undoes gzip, bzip2, xz, zstd, zip and tar; leaves anything else as it is.
void unpack(Input& input);

/// Converts to UTF-8 from `encoding`, or from what a byte-order mark says, and drops the mark.
void decode(Input& input, const std::string& encoding);

}  // namespace ogive
