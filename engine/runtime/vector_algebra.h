// Arithmetic on parameter vectors: parallel where they are long, and reproducible.
#pragma once

#include <functional>
#include <vector>

#include "engine/runtime/buffer.h"
#include "engine/runtime/executor.h"

namespace ogive {

struct Scaled {
  double factor;
  ConstSpan vector;
};

class VectorAlgebra {
 public:
  explicit VectorAlgebra(const Executor& executor) : executor_(&executor) {}

  [[nodiscard]] const Executor& executor() const { return *executor_; }

  [[nodiscard]] double dot(ConstSpan left, ConstSpan right) const;
  /// The product of `right` with each of `lefts`, in one read of it.
  [[nodiscard]] Vector dots(const std::vector<ConstSpan>& lefts, ConstSpan right) const;
  /// target += each term, in one pass over it.
  void add(Span target, std::vector<Scaled> terms) const;
  /// Making a long vector is serial work, which a spare one in `storage` saves. It may be a term.
  [[nodiscard]] Vector sum(const std::vector<Scaled>& terms, Vector storage = {}) const;

  /// Cuts [0, count) into ranges, and adds up the `results` numbers that `work` gives for each.
  /// `width` is the vector elements that one item stands for.
  Vector over_ranges(Index count, Index width, Index results,  // NOLINT(*-use-nodiscard)
                     const std::function<void(Index begin, Index end, Span sums)>& work) const;

 private:
  void assign(Span target, const std::vector<Scaled>& terms) const;

  const Executor* executor_;
};

double largest_magnitude(ConstSpan values);

}  // namespace ogive
