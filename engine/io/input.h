// A file's whole content as UTF-8 text.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engine/runtime/buffer.h"

namespace ogive {

struct Input {
  /// For messages.
  std::string name = {};
  std::string_view text = {};
  std::shared_ptr<const void> owner = {};

  void replace_text(Buffer<char> bytes) {
    const auto owned = std::make_shared<Buffer<char>>(std::move(bytes));
    text = {owned->data(), owned->size()};
    owner = owned;
  }
};

/// Reads `path`, or standard input for "-", then unpacks and decodes it.
Input open_input(const std::string& path, const std::string& encoding);

/// Undoes gzip, bzip2, xz, zstd, zip and tar; leaves anything else as it is.
void unpack(Input& input);

/// Converts from `encoding`, or from what a byte-order mark says, and drops the mark.
void decode(Input& input, const std::string& encoding);

}  // namespace ogive
