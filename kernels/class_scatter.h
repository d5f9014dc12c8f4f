// Scatter matrices by class, for narrow rows with the classes in any order. Rows are read once, as
// they lie, and wait in their class's buffer; a full buffer is multiplied by itself while the next
// rows arrive from memory. A Gram kernel on each class's rows would wait for memory instead.
#pragma once

#include "kernels/class_sums.h"

namespace ogive::kernels {

/// Rows in a buffer: enough to repay loading the totals, while two classes' buffers fit in L1.
constexpr Index kScatterRows = 48;

/// Where one class's numbers are, from the start of its own. With d = x - centre, and
/// `run` between the rows of a matrix:
struct ScatterLayout {
  explicit constexpr ScatterLayout(Index columns) : run(padded_columns(columns)) {}

  Index run;
  Index centre = 0;
  Index sums = run;                      ///< The sum of w d.
  Index products = 2 * run;              ///< The sum of w d d', from the diagonal rightwards.
  Index waiting = products + run * run;  ///< The buffer's rows, as the bits of an integer.
  Index roots = waiting + kPadding;
  Index buffer = roots + kScatterRows;
  Index size = buffer + kScatterRows * run;
};

/// Each class's numbers before `roots` must start as zeros, apart from its centre. A value that is
/// not finite spoils its sums.
void add_scatter(const ClassRows& rows, double* classes);
/// Adds the rows that still wait in one class's buffer.
void finish_scatter(Index columns, double* one_class);

}  // namespace ogive::kernels
