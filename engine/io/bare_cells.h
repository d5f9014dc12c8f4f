// Quick loops over neighbouring cells of one kind, for the cells that large files are made of: a
// bare number or simple text, and then a separator or a line end. Each loop is a function of its
// own, so that its few variables stay in registers.
#pragma once

#include <ogive/matrix_view.h>

#include <cstdint>

#include "engine/io/cell_scanner.h"
#include "engine/table/dictionary.h"

namespace ogive {

/// A loop stops after `count` cells, after a line end, or before a cell that `CellScanner` must
/// read.
struct BareCells {
  /// Just past the separator or line-end byte of the last cell read.
  const char* at;
  Index count;
};

/// `last` is the text's last byte.
BareCells read_whole_numbers(const char* at, const char* last, char separator, Index count,
                             double* out);
BareCells read_numbers(const char* at, const char* last, Dialect dialect, Index count, double* out);
BareCells read_texts(const char* at, const char* last, const Stops& stops, Index count,
                     Dictionary* levels, std::int32_t* codes, Index code_stride);

}  // namespace ogive
