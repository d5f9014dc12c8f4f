// An objective as a sum of terms, one for each row, for methods that take a few rows at a time.
// What belongs to no row, such as the prior on a parameter, is shared among the rows that touch it.
#pragma once

#include <memory>
#include <vector>

#include "engine/data/dataset.h"

namespace ogive {

/// One thread's state.
class MiniBatch {
 public:
  virtual ~MiniBatch() = default;

  /// Takes some rows, and fills `touched` and `shares` for them.
  virtual void select(const Shard& rows) = 0;
  /// Adds the gradient of those rows' terms, which is zero outside `touched`.
  virtual void add_gradient(ConstSpan x, Span gradient) = 0;

  std::vector<Index> touched;
  /// For each entry of `touched`, the fraction of the rows touching it that are in this batch.
  Vector shares;
};

class Batches {
 public:
  virtual ~Batches() = default;

  [[nodiscard]] virtual const Dataset& data() const = 0;
  [[nodiscard]] virtual std::unique_ptr<MiniBatch> make_batch() const = 0;
  /// For each parameter, the number of rows that touch it.
  [[nodiscard]] virtual const Vector& touches() const = 0;
};

}  // namespace ogive
