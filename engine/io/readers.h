// One file as tables.
#pragma once

#include <ogive/read.h>

#include <optional>
#include <string_view>
#include <vector>

#include "engine/io/batches.h"
#include "engine/io/input.h"
#include "engine/io/sniff.h"
#include "engine/runtime/executor.h"

namespace ogive {

struct Reading {
  const ReadOptions& options;
  const Expectations& expected;
  const Batching& batching;
  const Executor& executor;
  /// If set, every rank is reading a share of some file, and they find its ends together.
  std::optional<Share> share = {};
  bool only_file = false;
};

/// Tells the file's format, and gives one batch at least, unless it is a share after the first.
void read_file(const std::string& path, const Reading& reading, const BatchVisitor& visit);

/// Where a batch stands in its file.
struct Stretch {
  /// The batch has the rows that begin in the first `bytes` of the text.
  Index bytes = 0;
  /// No text follows those bytes.
  bool last = true;
  /// It is the only batch of the only file.
  bool whole = true;
};

class DelimitedReader {
 public:
  /// Sniffs `text`, which is whole lines, and leaves the rows in it. If it `ends` the file, a
  /// footer is cut off too.
  DelimitedReader(const std::string& file, Chunk& text, bool ends, const Reading& reading);

  [[nodiscard]] char separator() const { return shape_.layout.dialect.separator; }
  /// Moves `text` past the rows that it returns. After `OpenQuote`, it can be given more.
  Table read(Chunk& text, Stretch stretch);

 private:
  const Reading& reading_;
  /// With the notes that are yet to be given.
  Table head_;
  TableShape shape_;
  /// For the next batch.
  std::vector<CellKind> kinds_;
  bool footer_cut_;
  /// Without the empty columns at the end of the first batch; 0 before that.
  Index width_ = 0;
  SkippedLines skipped_;
};

/// Throws `InputError` for a workbook, JSON and the like, unless `options` say how to read it.
void refuse_other_formats(const Input& input, const ReadOptions& options);

/// Leaves out a last row that is the sum of the others, whatever it is called.
void drop_row_of_sums(Table& table);

/// Empty where the first lines could be either LIBSVM labels or a table of one column.
std::optional<bool> looks_like_libsvm(std::string_view text);

/// Moves `text` past the rows that it returns.
Table read_libsvm(const std::string& file, Chunk& text, Stretch stretch, const Reading& reading);

/// Whether the numbers in this column of the sample may be names: 007, +1, or 1.0 among few.
bool spelling_matters(const Sample& sample, Index column, char decimal);

/// This rank's share of the rows in `body`, with its true line number. With a `separator`, a quoted
/// cell may hold line breaks. A rank whose file cannot be shared out takes part with no text.
Chunk share_of(const Chunk& body, Share share, std::optional<char> separator,
               const Executor& executor);

/// The rows of all `tables`, which have the same columns.
Table concatenate(const std::vector<Table>& tables, const Executor& executor);

}  // namespace ogive
