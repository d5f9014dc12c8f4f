#include "engine/io/delimited_chunk.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/table/numbers.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

class ChunkParser {
 public:
  ChunkParser(const Chunk& chunk, const char* text_end, const RowLayout& layout,
              DelimitedChunk& result)
      : scanner_{chunk.text.data(), text_end, layout.dialect.separator, chunk.first_line},
        layout_(layout),
        result_(result) {}

  void parse(const char* chunk_end, double* out) {
    while (scanner_.at < chunk_end) {
      const char* start = scanner_.at;
      if (!is_digit(*start) && *start != '-' && scanner_.skip_empty_row()) {
        const char separator = layout_.dialect.separator;
        const bool has_cells = !is_line_end(separator) && separator != kSpaces &&
                               std::find(start, scanner_.at, separator) != scanner_.at;
        result_.empty_rows += has_cells ? 1 : 0;
        continue;
      }
      add_origin(result_.origins, {.first_row = result_.rows, .line = scanner_.line});
      parse_row(out + result_.rows * std::ssize(layout_.slots));
      ++result_.rows;
    }
    result_.end = scanner_.at;
    result_.end_line = scanner_.line;
  }

 private:
  void parse_row(double* row) {
    const Index width = std::ssize(layout_.slots);
    const Index* slots = layout_.slots.data();
    const Index numbers = layout_.numbers;
    const auto [separator, decimal] = layout_.dialect;
    const Index quick_numbers = separator == decimal ? 0 : numbers;
    const Index line = scanner_.line;
    const char* const end = scanner_.end;
    const char* at = scanner_.at;
    for (Index column = 0; column < width; ++column) {
      const Index slot = slots[column];
      const bool last = column + 1 == width;
      // Nearly every cell of a large file is a bare number followed by what should follow it.
      if (slot < quick_numbers && end - at > 1) {
        if (*at == ' ') ++at;
        const char* stop = scan_number(at, end, decimal, row[slot]);
        if (stop != nullptr && stop != end) {
          if (!last && *stop == separator) {
            at = stop + 1;
            continue;
          }
          if (last && is_line_end(*stop)) {
            at = after_line_end(stop, end);
            ++scanner_.line;
            break;
          }
        }
      }
      scanner_.at = at;
      const Cell cell = scanner_.next();
      const bool absent = separator == kSpaces && cell.text.empty() && !cell.quoted;
      if (cell.last != last || absent) fail_width(line, absent ? column : column + 1, cell.last);
      row[slot] = slot < numbers ? number_of(cell, column) : code_of(cell, slot - numbers);
      at = scanner_.at;
    }
    scanner_.at = at;
  }

  double number_of(const Cell& cell, Index column) {
    if (cell.text.empty()) return kMissing;
    if (const auto value = plain_number(cell.text, layout_.dialect.decimal)) return *value;
    if (!means_missing_number(cell.text)) result_.not_numeric[column] = true;
    return kMissing;
  }

  double code_of(const Cell& cell, Index text_column) {
    Dictionary& levels = result_.dictionaries[text_column];
    return cell.escaped ? levels.add_copy(cell.unescaped()) : levels.add(cell.text);
  }

  [[noreturn]] void fail_width(Index line, Index cells, bool ended) {
    for (; !ended; ++cells) ended = scanner_.next().last;
    const Index width = std::ssize(layout_.slots);
    throw LineError{line,
                    fmt::format("the row has {}, but the table has {}; {}", count_of(cells, "cell"),
                                count_of(width, "column"),
                                cells < width ? "add the missing cells, even if empty"
                                              : "put quotes around text that holds the separator")};
  }

  CellScanner scanner_;
  const RowLayout& layout_;
  DelimitedChunk& result_;
};

}  // namespace

RowLayout::RowLayout(Dialect file_dialect, const std::vector<bool>& is_text)
    : dialect(file_dialect), numbers(std::count(is_text.begin(), is_text.end(), false)) {
  Index next_number = 0;
  Index next_text = numbers;
  for (const bool text : is_text) slots.push_back(text ? next_text++ : next_number++);
}

Index most_rows(const Chunk& chunk, const RowLayout& layout) {
  // Each cell of a full row takes a byte at least; one row more may run on, or be too short.
  return std::min(chunk.lines, std::ssize(chunk.text) / std::ssize(layout.slots) + 1);
}

DelimitedChunk parse_delimited_chunk(const Chunk& chunk, const char* text_end,
                                     const RowLayout& layout, double* out) {
  DelimitedChunk result;
  result.dictionaries.resize(layout.slots.size() - layout.numbers);
  result.not_numeric.resize(layout.slots.size());
  try {
    ChunkParser(chunk, text_end, layout, result).parse(chunk.text.data() + chunk.text.size(), out);
  } catch (const LineError& error) {
    result.error = error;
  }
  return result;
}

}  // namespace ogive
