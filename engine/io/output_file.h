// A file that appears whole or not at all.
#pragma once

#include <ogive/text_sink.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/io/hidden_file.h"

namespace ogive {

/// Writes go to a file with no name, which takes the path's place in `commit`. So a kill, a full
/// disk or an exception leaves the earlier file as it was, and nothing beside it. The new file
/// keeps the earlier one's permissions, and a symbolic link keeps pointing at it.
///
/// Devices, pipes, /dev/stdout and "-" cannot be replaced, and are written as they are.
/// Every call throws `FileError` if the system refuses.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Not buffered: pass large pieces. Returns false if the reader of a pipe has left, which is no
  /// error; a program sees that only if it ignores SIGPIPE.
  bool write(std::string_view bytes);
  [[nodiscard]] TextSink sink() {
    return [this](std::string_view bytes) { return write(bytes); };
  }
  /// Does ahead of `commit` what a full disk can fail, for files that should appear together.
  void stage();
  void commit();

  /// Whether `commit` would replace a file.
  [[nodiscard]] bool replaces_file() const { return replaces_; }
  [[nodiscard]] bool is_standard_output() const { return standard_output_; }

 private:
  void open_temporary();
  void hide();
  [[noreturn]] void fail() const;

  std::string name_;
  /// Empty where the output is written in place.
  std::filesystem::path destination_;
  int descriptor_ = -1;
  HiddenFile hidden_;
  bool staged_ = false;
  bool replaces_ = false;
  bool standard_output_ = false;
};

}  // namespace ogive
