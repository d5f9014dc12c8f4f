// A prior, as the strengths of its two terms.
#pragma once

#include <ogive/prior.h>

namespace ogive {

/// l1 |w|_1 + l2 |w|^2 / 2.
struct Penalty {
  double l1 = 0;
  double l2 = 0;

  [[nodiscard]] bool absent() const { return l1 == 0 && l2 == 0; }
};

/// Throws `OptionError` for a parameter out of range. An infinite C is no prior.
Penalty penalty_of(const Prior& prior);

}  // namespace ogive
