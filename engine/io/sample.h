// The first rows of a delimited file, from which its shape is told.
#pragma once

#include <ogive/matrix_view.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/io/cell_scanner.h"

namespace ogive {

struct Record {
  std::vector<std::string_view> cells = {};
  /// Where it begins and, with its line end, ends.
  const char* begin = nullptr;
  const char* end = nullptr;
  Index line = 1;
  Index next_line = 1;
  bool after_empty_row = false;

  [[nodiscard]] Index width() const { return std::ssize(cells); }
  [[nodiscard]] Index filled() const;
  /// The first cell that is not empty.
  [[nodiscard]] std::string_view lead() const;
};

struct Sample {
  /// Empty rows are left out.
  std::vector<Record> records = {};
  /// What ended the sample early.
  std::optional<LineError> error = {};

  /// The commonest number of cells; among equals, the largest.
  [[nodiscard]] Index usual_width() const;
};

Sample take_sample(const Chunk& text, char separator);

/// A line drawn with dashes, or a row of units for columns that have none.
bool is_rule(const Record& record);

/// Whether `cell` is a number or a date in any notation.
bool is_quantity(std::string_view cell);

/// What the caller already knows about a file.
struct Expectations {
  /// `name_key`s of column names that a header would hold.
  std::vector<std::string> names = {};
  /// Whether a cell is a trained level or class, and so belongs to a row of data.
  std::function<bool(std::string_view)> is_known_value = {};
  /// The one feature is text, so whole lines of it may come with no label beside them.
  bool only_text = false;
  /// If not 0, a table without a header may well have this many columns.
  Index width = 0;
  /// Lines of one number each are LIBSVM labels, not a table.
  bool libsvm = false;
  /// Given a table with its names alone, marks columns to be read as text whatever they hold.
  std::function<std::vector<bool>(const Table&)> text_columns = {};

  /// How many different `names` the record holds; with `words_only`, not counting numbers.
  [[nodiscard]] Index names_in(const Record& record, bool words_only) const;
};

}  // namespace ogive
