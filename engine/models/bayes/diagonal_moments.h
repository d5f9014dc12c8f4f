// Each column's weight, mean and sum of squared deviations, merged as in Chan, Golub and LeVeque,
// "Updating formulae and a pairwise algorithm for computing sample variances", 1979.
// A cell holds all the weights, then the means, then the sums of squares.
#pragma once

#include "engine/models/bayes/factor.h"

namespace ogive::bayes {

class DiagonalMoments : public Factor {
 public:
  using Factor::Factor;

  [[nodiscard]] Index cell_size() const final { return 3 * width(); }
  void gather(const Batch& batch, Span cells) const final;
  void merge(Span cell, ConstSpan later) const final;
  void adopt(const Factor& source, ConstSpan from, double weight, Span cell) const final;

 private:
  void add(double* column, double weight, double mean, double squares) const;
};

}  // namespace ogive::bayes
