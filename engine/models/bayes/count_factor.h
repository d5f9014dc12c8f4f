// Distributions whose log-density is linear in the value, so that a zero costs no work:
//
//   log P(x | k) = sum over observed columns j of slope[k][j] x_j + constant[k][j]
//
// A cell holds each column's weighted sum and then, unless multinomial, its missing weight.
#pragma once

#include "engine/models/bayes/factor.h"
#include "kernels/sweep.h"

namespace ogive::bayes {

class CountFactor : public Factor {
 public:
  CountFactor(const BayesState& state, Distribution distribution, std::vector<Index> columns);

  [[nodiscard]] Index cell_size() const final { return (has_constants() ? 2 : 1) * width(); }
  void gather(const Batch& batch, Span cells) const final;
  void adopt(const Factor& source, ConstSpan from, double weight, Span cell) const final;
  void add_scores(ScoreBlock& block) const final;
  void add_weights(LinearTerms& terms) const final;

 protected:
  /// Both have a row for each class. A slope of minus infinity makes all but 0 impossible, and a
  /// constant of minus infinity makes 0 impossible, with a slope of infinity.
  void set_terms(Vector slopes, Vector constants);
  [[nodiscard]] const Vector& slopes() const { return slopes_; }
  [[nodiscard]] const Vector& constants() const { return constants_; }

 private:
  [[nodiscard]] bool has_constants() const { return distribution() != Distribution::multinomial; }
  /// The count that a value stands for: NaN if it is missing, and negative if it breaks the rule.
  [[nodiscard]] double read(double value) const;
  [[nodiscard]] std::string_view rule_text() const;
  void gather_entry(const Batch& batch, Index position, Index slot, double value, Span cells) const;
  void gather_sparse(const Batch& batch, Span cells) const;
  [[nodiscard]] bool add_clean_scores(ScoreBlock& block) const;
  void add_scores_by_entry(ScoreBlock& block) const;

  kernels::CountRule rule_;
  Vector slopes_;
  Vector constants_;
  /// The slopes with a row for each column, as sparse rows want them.
  Vector slopes_by_column_;
  /// For each class, the sum of its finite constants, and the number of the others.
  Vector intercepts_;
  std::vector<Index> required_;
  bool finite_ = true;
};

}  // namespace ogive::bayes
