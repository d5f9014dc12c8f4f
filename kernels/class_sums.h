// Sums of rows by class, with the classes in any order: one read of each row, as it lies.
#pragma once

#include <ogive/matrix_view.h>

#include <cstdint>

#include "kernels/block.h"

namespace ogive::kernels {

/// Rows are read, and sums are kept, in whole vectors.
constexpr Index padded_columns(Index columns) { return round_up(columns, kPadding); }

struct ClassRows {
  /// Dense, with a column stride of 1. `padded_columns` numbers of each row must be readable.
  MatrixView rows;
  const std::int32_t* classes = nullptr;
  /// Null means 1. A row of weight 0 is not read.
  const double* weights = nullptr;
};

/// The runs, each `padded_columns` long, that one class has in the `moments` below.
enum MomentRun : std::uint8_t { shift_run, sum_run, square_run, weight_run, moment_runs };

/// Adds w (x - shift) and w (x - shift)^2. A value that is not finite spoils its sums.
void add_moments(const ClassRows& rows, double* moments);
/// The same for all but NaN, and adds w too. A shift that is NaN becomes the first value met.
void add_observed_moments(const ClassRows& rows, double* moments);

/// What counts may be: finite and not negative or, if `binary`, 0 and 1.
struct CountRule {
  bool binary = false;
  /// Any finite value is allowed, and reads as whether it is above `threshold`.
  bool binarize = false;
  double threshold = 0;
};

/// Adds w x to the class's run of `padded_columns` sums. Returns whether every value obeys the
/// rule; one that does not is left out.
bool add_counts(const ClassRows& rows, const CountRule& rule, double* sums);

/// Whether all of `count` float32 or float64 values obey the rule. If `out` is given, it receives
/// them as the rule reads them, and may be `values` itself.
bool screen_counts(Type type, const void* values, Index count, const CountRule& rule, double* out);

}  // namespace ogive::kernels
