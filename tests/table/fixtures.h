// Files written from text, and matrices read back as plain rows.
#pragma once

#include <gmock/gmock.h>
#include <ogive/errors.h>
#include <ogive/read.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

namespace ogive::testing {

using Matrix = std::vector<std::vector<double>>;
using Strings = std::vector<std::string>;

class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view content)
      : path_(std::filesystem::temp_directory_path() / "ogive-test-XXXXXX") {
    close(mkstemp(path_.data()));
    std::ofstream(path_, std::ios::binary) << content;
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { unlink(path_.c_str()); }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

inline Matrix rows_of(const MatrixView& view) {
  Matrix rows(view.rows, std::vector<double>(view.columns));
  const auto* values = static_cast<const double*>(view.values);
  const auto* starts = static_cast<const Index*>(view.starts);
  for (Index row = 0; row < view.rows; ++row) {
    if (view.is_sparse()) {
      for (Index i = starts[row]; i < starts[row + 1]; ++i) {
        rows[row].at(static_cast<const std::int32_t*>(view.indices)[i]) =
            values != nullptr ? values[i] : 1;
      }
      continue;
    }
    for (Index i = 0; i < view.columns; ++i) {
      rows[row][i] = values[row * view.row_stride + i * view.column_stride];
    }
  }
  return rows;
}

inline std::vector<double> column_of(const MatrixView& view, Index column = 0) {
  std::vector<double> values;
  for (const auto& row : rows_of(view)) values.push_back(row.at(column));
  return values;
}

inline std::string joined(const Notes& notes) {
  std::string text;
  for (const std::string& note : notes) text.append(note).append("\n");
  return text;
}

struct Trained {
  Encoder encoder;
  EncodedTable data;
  std::string notes;

  [[nodiscard]] Matrix x() const { return rows_of(data.x); }
  [[nodiscard]] std::vector<double> y() const { return column_of(data.y); }
  [[nodiscard]] Strings terms() const { return encoder.term_names(); }
  [[nodiscard]] Strings classes() const { return encoder.encoding().classes; }

  [[nodiscard]] EncodedTable apply(std::string_view text, Labels labels = Labels::unused) const {
    const TemporaryFile file(text);
    return encoder.encode(read_table({file.path()}, encoder.encoding()), labels);
  }
};

inline Trained train_on(Table table, const Roles& roles, const EncodingOptions& options = {}) {
  const Encoder encoder(learn_encoding(table, roles, options, table.notes));
  const EncodedTable data = encoder.encode(table, Labels::required, options.runtime);
  return {encoder, data, joined(table.notes) + joined(data.notes)};
}

inline Roles label(const std::string& column, Task task = Task::classification) {
  return {.task = task, .labels = {column}};
}

inline Trained train(std::string_view text, const Roles& roles = label("y"),
                     const EncodingOptions& options = {}, const ReadOptions& reading = {}) {
  const TemporaryFile file(text);
  return train_on(read_table({file.path()}, roles, reading), roles, options);
}

/// The message of the `Kind` of error that `action` throws.
template <class Kind = InputError>
std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Kind& error) {
    return error.what();
  }
  return "no error";
}

inline std::string refusal(std::string_view text, const Roles& roles = label("y")) {
  return error_of([&] { train(text, roles); });
}

/// `header`, then `line(0)` to `line(count - 1)`.
inline std::string lines(std::string header, int count,
                         const std::function<std::string(int)>& line) {
  for (int i = 0; i < count; ++i) header.append(line(i)).append("\n");
  return header;
}

}  // namespace ogive::testing
