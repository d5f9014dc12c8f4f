// From a table to matrices, the same way in training and in prediction.
//
//     Table table = read_table({"train.csv"}, roles);
//     Encoder encoder(learn_encoding(table, roles, {}, table.notes));
//     EncodedTable data = encoder.encode(table, Labels::required);
#pragma once

#include <ogive/matrix_view.h>
#include <ogive/runtime_options.h>
#include <ogive/table.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ogive {

enum class Form : std::uint8_t {
  /// Regression with a prior: a 0/1 column for each level. A missing category is a level, and a
  /// missing number is the training mean with an indicator column.
  one_hot,
  /// Regression with no prior: as `one_hot`, less each category's first level.
  baseline,
  /// Bayes models: one column holds the number or the level's position; NaN if missing or unseen.
  codes,
};

enum class ColumnKind : std::uint8_t {
  unused,  ///< Not a feature: a label, weight or offset, or left out.
  number,
  category,
  words,
};

struct ColumnEncoding {
  std::string name = {};
  ColumnKind kind = ColumnKind::unused;
  /// A category's levels, sorted (numbers by value), or a text's words. Always UTF-8.
  std::vector<std::string> levels = {};
  /// A number's mean over the training rows, weighted.
  double mean = 0;
  /// Whether training saw a missing cell. Only then does regression give it a term.
  bool has_missing = false;
  /// For dates, which count in days from 1970: their `strptime` pattern.
  std::string date_format = {};
  /// If not 0, each word or level stands for one of 2^N buckets, and `levels` names those in use.
  Index hash_bits = 0;

  bool operator==(const ColumnEncoding&) const = default;
};

/// All that training learnt about the columns: plain data, for the model file.
struct Encoding {
  Task task = Task::classification;
  Form form = Form::one_hot;
  bool has_header = true;
  /// Every column of the training table, in order.
  std::vector<ColumnEncoding> columns = {};
  /// Positions in `columns`.
  std::vector<Index> labels = {};
  std::vector<Index> offsets = {};
  std::optional<Index> weight = {};
  std::optional<Index> cluster = {};
  /// Sorted (numbers by value), each as the training data most often spelt it.
  std::vector<std::string> classes = {};
  /// Set for LIBSVM data.
  std::optional<FeatureIndices> feature_indices = {};

  bool operator==(const Encoding&) const = default;
};

struct EncodingOptions {
  Form form = Form::one_hot;
  /// `--date-format`: a `strptime` pattern, for dates such as 01/02/2024 that read two ways.
  std::string date_format = {};
  RuntimeOptions runtime = {};
};

/// Learns from the rows that have a label, and adds to `notes` what it left out or assumed.
/// Throws `InputError` (no label, a continuous label, a stray word among numbers) or `OptionError`.
Encoding learn_encoding(const Table& table, const Roles& roles, const EncodingOptions& options,
                        Notes& notes);

/// The run of matrix columns that one source column becomes.
struct TermBlock {
  /// `number` also stands for all the features of LIBSVM data, as one block.
  ColumnKind kind = ColumnKind::number;
  /// The position in `Encoding::columns`; -1 for LIBSVM features.
  Index source = 0;
  Index first = 0;
  Index count = 0;
  /// A category's number of levels. In `Form::codes` its one column holds 0 to `levels - 1`.
  Index levels = 0;
};

enum class Labels : std::uint8_t {
  required,  ///< To fit or evaluate: rows without a label are skipped and counted.
  unused,    ///< To predict: every row is kept, and labels and weights are not read.
};

/// The views may point into the table, to save a copy. They keep a reader's table alive, but
/// columns that the table borrowed must outlive them.
struct EncodedTable {
  /// Dense, or CSR where that is faster to fit. Word counts and LIBSVM data are always CSR.
  MatrixView x = {};
  /// float64. Positions in `Encoding::classes`, or a column for each regression label.
  MatrixView y = {};
  /// float64, or absent.
  MatrixView weights = {};
  MatrixView offsets = {};
  /// float64, or absent. A number for each row, which is the same within a cluster in any table.
  MatrixView clusters = {};
  /// The table row of each row here; empty where none was skipped, or the table came in pieces.
  std::vector<Index> source_rows = {};
  /// Rows without a label, missing cells, unseen levels and unknown features.
  Notes notes = {};
  std::shared_ptr<const void> storage = {};
};

/// An encoding with its look-up tables built, so that even one row is cheap. Copies share them.
/// Const calls are safe from many threads.
class Encoder {
 public:
  /// Throws `InputError` if `encoding` contradicts itself, as a damaged model file may.
  explicit Encoder(Encoding encoding);

  [[nodiscard]] const Encoding& encoding() const;
  /// The number of columns of `EncodedTable::x`.
  [[nodiscard]] Index width() const;
  [[nodiscard]] const std::vector<TermBlock>& blocks() const;
  /// "gre", "age (missing)", "rank=2", "rank=(missing)", "message:free", or a LIBSVM index.
  [[nodiscard]] std::vector<std::string> term_names() const;
  /// For `FitOptions::indicator_columns`: levels, missing indicators and word counts.
  [[nodiscard]] std::vector<bool> indicator_columns() const;

  /// Matches columns by name, or by position where either side has no header. Throws `InputError`
  /// for an absent column, a cell that is not a number, or a label that training never saw.
  [[nodiscard]] EncodedTable encode(const Table& table, Labels labels,
                                    const RuntimeOptions& runtime = {}) const;

  struct State;
  [[nodiscard]] const State& state() const { return *state_; }

 private:
  std::shared_ptr<const State> state_;
};

}  // namespace ogive
