#include "engine/io/delimited_chunk.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/bare_cells.h"
#include "engine/table/numbers.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

// Neighbouring columns of one kind.
struct Run {
  CellKind kind;
  Index end;
};

class DelimitedParser {
 public:
  DelimitedParser(const Chunk& chunk, const char* text_end, const RowLayout& layout,
                  DelimitedChunk& result)
      : scanner_{chunk.text.data(), text_end, layout.dialect.separator, chunk.first_line},
        layout_(layout),
        result_(result) {
    for (const CellKind kind : layout.kinds) {
      if (runs_.empty() || runs_.back().kind != kind) runs_.push_back({kind, width_});
      runs_.back().end = ++width_;
    }
  }

  void parse(const char* chunk_end, DelimitedOutput out) {
    const Index numbers = layout_.width() - layout_.texts();
    Index next_line = -1;
    const char separator = layout_.dialect.separator;
    // A row may often begin as the header does, but seldom has its last byte in the same place.
    const Index probe = std::max<Index>(std::ssize(layout_.header) - 1, 0);
    const char header_end = layout_.header[probe];
    while (scanner_.at < chunk_end) {
      const char first = *scanner_.at;
      if ((static_cast<unsigned char>(first) <= '"' || first == separator ||
           (scanner_.end - scanner_.at > probe && scanner_.at[probe] == header_end) ||
           first == kByteOrderMark[0]) &&
          skip_line()) {
        continue;
      }
      if (scanner_.line != next_line)
        result_.origins.push_back({.first_row = result_.rows, .line = scanner_.line});
      next_line = scanner_.line + 1;
      parse_row(out);
      out.numbers += numbers;
      ++out.codes;
      ++result_.rows;
    }
    result_.end = scanner_.at;
    result_.end_line = scanner_.line;
  }

 private:
  // Passes over the line if it is not data.
  bool skip_line() {
    const char* start = scanner_.at;
    const char separator = layout_.dialect.separator;
    if (scanner_.skip_empty_row()) {
      const bool has_cells = !is_line_end(separator) && separator != kSpaces &&
                             std::find(start, scanner_.at, separator) != scanner_.at;
      result_.skipped.empty += has_cells ? 1 : 0;
      return true;
    }
    const std::string& header = layout_.header;
    const std::string_view rest(scanner_.at, scanner_.end);
    if (header.empty() || rest.size() < header.size() ||
        (rest.size() > header.size() && !is_line_end(rest[header.size()])) ||
        !rest.starts_with(header)) {
      return false;
    }
    scanner_.at = after_line_end(scanner_.at + header.size(), scanner_.end);
    scanner_.line += count_line_ends(header) + 1;
    ++result_.skipped.headers;
    return true;
  }

  void parse_row(DelimitedOutput out) {
    const Dialect dialect = layout_.dialect;
    const Index line = scanner_.line;
    const char* const last = scanner_.end - 1;
    Dictionary* levels = result_.dictionaries.data();
    Index column = 0;
    for (Run& run : runs_) {
      while (column < run.end) {
        const char* at = scanner_.at;
        const Index wanted = run.end - column;
        BareCells read =
            run.kind == CellKind::number ? read_numbers(at, last, dialect, wanted, out.numbers)
            : run.kind == CellKind::whole
                ? read_whole_numbers(at, last, dialect.separator, wanted, out.numbers)
                : read_texts(at, last, stops_, wanted, levels, out.codes, out.code_stride);
        bool ended = false;
        if (read.count == 0) [[unlikely]] {
          const Cell cell = scanner_.next();
          if (dialect.separator == kSpaces && cell.text.empty() && !cell.quoted)
            fail_width(line, column, true);
          if (run.kind != CellKind::text) {
            *out.numbers = number_of(cell, column);
            if (!std::isnan(*out.numbers) && run.kind == CellKind::whole && !cell.quoted)
              run.kind = CellKind::number;
          } else {
            *out.codes = cell.escaped ? levels->add_copy(cell.unescaped()) : levels->add(cell.text);
          }
          read.count = 1;
          ended = cell.last;
        } else {
          ended = finish(read, column + read.count == width_);
        }
        column += read.count;
        if (ended != (column == width_)) fail_width(line, column, ended);
        if (run.kind != CellKind::text) {
          out.numbers += read.count;
        } else {
          out.codes += read.count * out.code_stride;
          levels += read.count;
        }
      }
    }
  }

  // Moves the scanner past bare cells, and says whether they ended the row.
  bool finish(const BareCells& read, bool row_is_full) {
    const char* at = read.at - 1;
    // Where spaces separate, those at the end of a line do not.
    while (row_is_full && scanner_.separator == kSpaces && at != scanner_.end && is_blank(*at))
      ++at;
    const bool ended = at == scanner_.end || is_line_end(*at);
    scanner_.at = ended ? after_line_end(at, scanner_.end) : read.at;
    scanner_.line += ended ? 1 : 0;
    return ended;
  }

  [[gnu::noinline]] double number_of(const Cell& cell, Index column) {
    if (cell.text.empty()) return kMissing;
    if (const auto value = plain_number(cell.text, layout_.dialect.decimal)) return *value;
    if (!means_missing_number(cell.text)) result_.not_numeric[column] = true;
    return kMissing;
  }

  [[noreturn]] void fail_width(Index line, Index cells, bool ended) {
    for (; !ended; ++cells) ended = scanner_.next().last;
    const Index width = width_;
    throw LineError{line,
                    fmt::format("the row has {}, but the table has {}; {}", count_of(cells, "cell"),
                                count_of(width, "column"),
                                cells < width ? "add the missing cells, even if empty"
                                              : "put quotes around text that holds the separator")};
  }

  CellScanner scanner_;
  const RowLayout& layout_;
  DelimitedChunk& result_;
  Stops stops_ = stops_of(scanner_.separator);
  std::vector<Run> runs_;
  Index width_ = 0;
};

}  // namespace

Index most_rows(const Chunk& chunk, const RowLayout& layout) {
  // Each cell of a full row takes a byte at least; one row more may run on, or be too short.
  return std::min(chunk.lines, std::ssize(chunk.text) / layout.width() + 1);
}

DelimitedChunk parse_delimited_chunk(const Chunk& chunk, const char* text_end,
                                     const RowLayout& layout, const DelimitedOutput& out) {
  DelimitedChunk result;
  result.dictionaries.resize(layout.texts());
  result.not_numeric.resize(layout.width());
  try {
    DelimitedParser(chunk, text_end, layout, result)
        .parse(chunk.text.data() + chunk.text.size(), out);
  } catch (const LineError& error) {
    result.error = error;
  }
  return result;
}

}  // namespace ogive
