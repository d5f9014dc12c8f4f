// Tells a delimited file's separator, decimal mark, title and header from its first rows.
#pragma once

#include <ogive/read.h>

#include <span>
#include <string>
#include <vector>

#include "engine/io/delimited_chunk.h"
#include "engine/io/sample.h"

namespace ogive {

using Records = std::span<const Record>;

struct TableShape {
  /// As the first rows suggest it.
  RowLayout layout = {};
  bool has_header = false;
  /// One for each column; empty where it has no name.
  std::vector<std::string> names = {};
  /// The rows of data.
  Chunk body = {};
};

/// Only text that `ends` the file can have a footer.
TableShape sniff_table(const std::string& file, const Chunk& text, bool ends,
                       const ReadOptions& options, const Expectations& expected, Notes& notes);

char sniff_separator(const Chunk& text, const Expectations& expected);

/// Throws `InputError` where numbers such as 1,234 read two ways.
char sniff_decimal(std::string_view file, const Chunk& body, Records rows, char separator);

enum class FirstRow : std::uint8_t { data, header, probably_header };

/// Whether `records[0]` names the columns of the rows below it that are `width` wide.
FirstRow judge_first_row(Records records, Index width, const Expectations& expected);

/// How many records stand above the table. Over a header, they may be anything that is not a row
/// of data; over data, only what is plainly a title.
std::size_t count_title_rows(Records records, Index width, const Expectations& expected);

/// R's `write.table` gives its column of row names no name, NumPy puts `#` before the names, and
/// some exports end only the header, or only the rows, with a separator. Makes such a header
/// `width` wide.
void mend_header(std::vector<Record>& records, Index width, char separator, std::string_view file,
                 Notes& notes);

/// Cuts totals, a count of the rows and closing remarks from the body.
void drop_footer(TableShape& shape, std::string_view file, Notes& notes);

}  // namespace ogive
