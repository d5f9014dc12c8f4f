// All of a model's factors, with their statistics end to end in one array, and their coordinates in
// another. The class prior is the first, so the statistics begin with the class weights.
#pragma once

#include "engine/models/bayes/factor.h"

namespace ogive::bayes {

class Product {
 public:
  /// Reads the options and the layout. Throws `InputError` if the statistics would be too large.
  explicit Product(const BayesState& state);
  Product(const Product& other);
  Product& operator=(const Product&) = delete;
  ~Product() = default;

  [[nodiscard]] const std::vector<FactorPointer>& factors() const { return factors_; }
  /// Null if no column has the distribution.
  [[nodiscard]] const Factor* find(Distribution distribution) const;
  [[nodiscard]] Index classes() const { return classes_; }

  [[nodiscard]] Index size() const { return first_.back(); }
  void gather(const Batch& batch, Span statistics) const;
  void merge(Span earlier, ConstSpan later) const;
  /// The statistics of a narrower layout in this one. Its class k is `positions[k]` here.
  [[nodiscard]] Vector adopted(const Product& source, ConstSpan statistics,
                               const std::vector<Index>& positions) const;

  [[nodiscard]] Cells cells_of(const Factor& factor, ConstSpan statistics) const;

  /// `statistics` must outlive this.
  void close(ConstSpan statistics, std::vector<BayesNote>& notes);
  /// Fills the block with log P(class, x).
  void score(ScoreBlock& block) const;

  /// The curvature along each coordinate. The members below need this first.
  Vector lay_out_coordinates();
  [[nodiscard]] std::vector<Run> gauges() const;
  void displace(ConstSpan coordinates);
  void gather_expected(const Batch& batch, Span statistics) const;
  double log_likelihood(ConstSpan statistics, double sign, Span gradient) const;
  double log_posterior(double sign, Span gradient) const;
  /// The log-posterior less the log-likelihood of `statistics`. If `gaussian_share` is given, the
  /// Gaussian columns' prior, which may be only a repair, is that share of their log-posterior.
  double log_prior(ConstSpan statistics, std::optional<double> gaussian_share, double sign,
                   Span gradient) const;

 private:
  [[nodiscard]] Cells cells(std::size_t factor, ConstSpan statistics) const;
  template <class Values>
  [[nodiscard]] Values own(std::size_t factor, Values coordinates) const {
    return coordinates.subspan(first_coordinate_[factor],
                               first_coordinate_[factor + 1] - first_coordinate_[factor]);
  }

  Index classes_;
  std::vector<FactorPointer> factors_;
  std::vector<Index> first_ = {0};
  std::vector<Index> first_coordinate_;
};

}  // namespace ogive::bayes
