// Named columns of numbers or text, as a reader makes them or a data frame lends them.
#pragma once

#include <ogive/matrix_view.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ogive {

/// What was assumed or left out, for a front end to show: one line each, safe for a terminal.
using Notes = std::vector<std::string>;

struct Column {
  /// In a table with no header, the position from 1.
  std::string name = {};
  /// Borrowed: one dense column of any type and stride. NaN is a missing cell.
  MatrixView values = {};
  /// If set, `values` holds positions in `levels`, and a negative one is a missing cell too.
  bool is_text = false;
  /// UTF-8, in any order. The encoder decides which spellings mean a number or a missing cell.
  std::vector<std::string> levels = {};
};

/// The LIBSVM index that each column of a sparse matrix stands for.
struct FeatureIndices {
  Index count = 0;
  /// Column j has index `first + j`, unless `listed` is filled.
  Index first = 1;
  /// Rising. Used where indices are so far apart that the gaps would waste memory.
  std::vector<Index> listed = {};
  /// If not 0, only this many low bits of an index count. Set by training alone.
  Index hash_bits = 0;

  [[nodiscard]] Index of_column(Index column) const {
    return listed.empty() ? first + column : listed[static_cast<std::size_t>(column)];
  }
  bool operator==(const FeatureIndices&) const = default;
};

/// Rows from `first_row` on come from consecutive lines of `Table::files[file]`.
struct RowOrigin {
  Index first_row = 0;
  Index file = 0;
  Index line = 1;
};

/// A data frame needs only `rows` and `columns`.
struct Table {
  Index rows = 0;
  std::vector<Column> columns = {};
  /// Whether the names came from the data.
  bool has_header = true;
  /// Tried first on text that spells numbers, such as "1,234".
  char decimal_mark = '.';

  /// Set for LIBSVM data, whose `columns` hold the label alone.
  std::optional<FeatureIndices> feature_indices = {};
  /// With `feature_indices`: CSR of float64 with int32 indices and int64 starts.
  MatrixView features = {};

  std::vector<std::string> files = {};
  std::vector<RowOrigin> origins = {};
  Notes notes = {};
  /// Keeps alive whatever the views point at.
  std::shared_ptr<const void> storage = {};

  /// "sales.csv:1042", or "row 1041" (from 1) where the table is not from a file.
  [[nodiscard]] std::string locate(Index row) const;
  /// The position of a column given by its name, or else by its position from 1, or else by its
  /// name apart from letter case, spaces and punctuation. Throws an `InputError` that lists the
  /// columns.
  [[nodiscard]] Index find(std::string_view column) const;
};

enum class Task : std::uint8_t {
  classification,  ///< One label column, whose values are classes.
  regression,      ///< One or more numeric label columns.
  unlabelled,
};

/// What columns are for. Each is given as `Table::find` takes it.
struct Roles {
  Task task = Task::classification;
  /// `--label`. LIBSVM data needs none.
  std::vector<std::string> labels = {};
  /// `--weight`.
  std::optional<std::string> weight = {};
  /// `--offset`.
  std::vector<std::string> offsets = {};
  /// `--ignore`.
  std::vector<std::string> ignore = {};
  /// `--categorical`: each distinct value is a level, even a number.
  std::vector<std::string> categorical = {};
  /// `--text`: turned into word counts.
  std::vector<std::string> text = {};
  /// `--keep`: used even though it looks like an identifier or free text.
  std::vector<std::string> keep = {};
  /// If filled, the only feature columns; they are never taken for identifiers.
  std::vector<std::string> only = {};
  /// `--cluster`: rows with the same value here are not independent.
  std::optional<std::string> cluster = {};
  /// `--hash-bits`: words, and the levels or LIBSVM indices that outnumber them, share 2^N terms.
  std::optional<Index> hash_bits = {};
};

}  // namespace ogive
