// A Bayes model as a function to minimise. Its variables are the coordinates times the roots of
// their curvatures, so that the log-posterior's Hessian is about the identity.
#pragma once

#include "engine/models/bayes/batches.h"

namespace ogive::bayes {

class Problem {
 public:
  /// The state must outlive this.
  explicit Problem(const BayesState& state);

  [[nodiscard]] Index size() const { return std::ssize(free_); }
  [[nodiscard]] Vector coordinates(ConstSpan x) const;
  /// Up to half a deviation, or a factor of 1.6, from the closed form in every coordinate.
  [[nodiscard]] Vector distant_start(Index seed) const;

  /// Minus a shard's joint or conditional log-likelihood.
  double rows_term(const Shard& shard, ConstSpan x, Span gradient) const;
  /// Minus the log-posterior or, beside the rows' term, minus the log-prior.
  double whole_term(bool beside_rows, ConstSpan x, Span gradient) const;

 private:
  [[nodiscard]] double weight() const;
  double gauge_penalty(ConstSpan coordinates, Span slopes) const;
  double at(ConstSpan x, Span gradient,
            const std::function<double(const Product&, Span)>& term) const;

  const BayesState& state_;
  Product mode_;
  Vector curvatures_;
  std::vector<Run> gauges_;
  /// The coordinate of each variable.
  std::vector<Index> free_;
};

/// Returns minus the batch's conditional log-likelihood. Its gradient is that of the joint
/// log-likelihood of `mistaken`, less that of `missed`, to both of which this adds.
double gather_errors(const Product& model, const Batch& batch, Span missed, Span mistaken);

}  // namespace ogive::bayes
