// An objective's Hessian among some parameters, read and applied one column at a time.
#pragma once

#include <ogive/matrix_view.h>

namespace ogive {

/// Holds a step s, which starts as zero. Parameters are named by their position in the set.
class Coordinates {
 public:
  virtual ~Coordinates() = default;

  virtual void clear() = 0;
  /// s[at] += amount.
  virtual void move(Index at, double amount) = 0;
  /// (H s)[at].
  [[nodiscard]] virtual double slope(Index at) const = 0;
  [[nodiscard]] virtual double diagonal(Index at) const = 0;
};

}  // namespace ogive
