// A set of rows, in which NaN equals NaN.
#pragma once

#include <cmath>

#include "engine/runtime/buffer.h"

namespace ogive::bayes {

/// The order of values in sorted combinations: rising, with NaN last.
inline bool comes_before(double left, double right) {
  return left < right || (std::isnan(right) && !std::isnan(left));
}

class Combinations {
 public:
  explicit Combinations(Index width) : width_(width) {}

  [[nodiscard]] Index size() const { return size_; }
  /// The order in which the row was added, or -1.
  [[nodiscard]] Index find(const double* row) const { return table_[place_of(row)]; }
  void add(const double* row);
  /// Adds the rows of a row-major matrix.
  void add_all(ConstSpan rows);
  [[nodiscard]] const Vector& rows() const { return rows_; }
  [[nodiscard]] Vector sorted_rows() const;

 private:
  [[nodiscard]] std::size_t place_of(const double* row) const;

  Index width_;
  Index size_ = 0;
  Vector rows_;
  /// Open addressing: a power of two of row numbers, at most half full.
  std::vector<Index> table_ = std::vector<Index>(16, -1);
};

}  // namespace ogive::bayes
