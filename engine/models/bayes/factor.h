// A Bayes model is a product of factors: P(class, x) = prod_f P_f(f's columns | class).
// Each distribution is one factor, and all of a classifier or an estimator is built from these.
#pragma once

#include <ogive/bayes.h>

#include <limits>
#include <memory>

#include "engine/models/bayes/column_set.h"
#include "engine/runtime/ordered_merge.h"

namespace ogive::bayes {

inline constexpr double kLogZero = -std::numeric_limits<double>::infinity();
inline constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kLogTwoPi = 1.8378770664093454836;

/// Sufficient statistics: a cell of `Factor::cell_size()` numbers for each class in turn, where
/// all zeros means no rows; and each class's weight.
struct Cells {
  ConstSpan values;
  ConstSpan class_weights;
};

/// At most `kernels::kBlockRows` rows to classify.
struct ScoreBlock : Shard {
  /// The score of class k for a position in `rows` is at k * kBlockStride + position.
  double* scores = nullptr;
  /// Whether terms that all classes share may be left out.
  bool relative = true;
  Index unseen_values = 0;

  [[nodiscard]] double& at(Index k, Index position) const {
    return scores[k * kernels::kBlockStride + position];
  }
};

/// Weights with a row for each class, and the position in it of each column's first term.
struct LinearTerms {
  Coefficients coefficients;
  std::vector<Index> first;
  /// Gaussian weights are about the class means' average under these; zeros mean the origin.
  Vector shares;

  double& weight(Index k, Index column, Index level = 0) {
    return coefficients.weights[k * coefficients.columns() + first[column] + level];
  }
};

struct Run {
  Index first;
  Index count;
};

enum class Boundary : std::uint8_t { linear, quadratic, arbitrary };

/// Reads the options and the layout of a state, which must outlive it.
class Factor {
 public:
  Factor(const BayesState& state, Distribution distribution, std::vector<Index> columns);
  virtual ~Factor() = default;
  [[nodiscard]] virtual std::unique_ptr<Factor> clone() const = 0;

  [[nodiscard]] Distribution distribution() const { return distribution_; }
  [[nodiscard]] const ColumnSet& columns() const { return columns_; }

  [[nodiscard]] virtual Index cell_size() const = 0;
  /// Adds rows to all the classes' cells.
  virtual void gather(const Batch& batch, Span cells) const = 0;
  virtual void merge(Span cell, ConstSpan later) const { add_to(cell, later); }
  /// Copies into an empty cell whatever a cell of a narrower layout says of this one's columns.
  virtual void adopt(const Factor& source, ConstSpan from, double weight, Span cell) const = 0;

  /// Sets the parameters to the posterior's mode. The members below need this first.
  virtual void close(const Cells& cells, std::vector<BayesNote>& notes) = 0;
  /// Adds log P(x | class), with missing values marginalised.
  virtual void add_scores(ScoreBlock& block) const = 0;
  virtual void describe(ClassParameters& /*parameters*/) const {}
  [[nodiscard]] virtual double free_parameters() const = 0;
  [[nodiscard]] virtual Boundary boundary() const { return Boundary::linear; }
  virtual void add_weights(LinearTerms& /*terms*/) const {}

  /// The unconstrained coordinates, which are 0 at the mode: the log-posterior's curvature along
  /// each, there. One whose curvature is 0 must stay at 0.
  [[nodiscard]] virtual Vector curvatures() const { return {}; }
  /// Runs of coordinates that can all move by the same amount and change no probability.
  [[nodiscard]] virtual std::vector<Run> gauges() const { return {}; }
  /// Moves the parameters to these coordinates. Empty means zeros.
  virtual void displace(ConstSpan /*coordinates*/) {}
  /// The log-likelihood of the rows behind `cells`, up to a constant, and linear in their weights.
  /// Adds `sign` times its gradient to `gradient`, which must be empty if the coordinates are.
  virtual double log_likelihood(const Cells& /*cells*/, double /*sign*/, Span /*gradient*/) const {
    return 0;
  }
  /// As `gather`, but such that the gradient above is exactly that of the rows' scores, here.
  virtual void gather_expected(const Batch& batch, Span cells) const { gather(batch, cells); }
  /// The cells with the prior's pseudo-rows added: their log-likelihood is the log-posterior.
  [[nodiscard]] Cells posterior() const { return {posterior_, class_weights_}; }

 protected:
  Factor(const Factor&) = default;

  [[nodiscard]] const BayesState& state() const { return *state_; }
  [[nodiscard]] const BayesOptions& options() const { return state_->options; }
  [[nodiscard]] Index classes() const { return std::ssize(options().classes); }
  [[nodiscard]] Index width() const { return columns_.size(); }
  [[nodiscard]] double smoothing(Index slot) const;
  /// Starts the posterior as a copy of `cells`, for `close` to add the prior to.
  Span start_posterior(const Cells& cells);

 private:
  const BayesState* state_;
  Distribution distribution_;
  ColumnSet columns_;
  Vector posterior_;
  Vector class_weights_;
};

/// Gives `Derived` its `clone`.
template <class Derived, class Base = Factor>
class Cloned : public Base {
 public:
  using Base::Base;
  [[nodiscard]] std::unique_ptr<Factor> clone() const override {
    return std::make_unique<Derived>(static_cast<const Derived&>(*this));
  }
};

/// An option that is given by column.
template <class Value>
Value by_column(const std::vector<Value>& values, Index column, Value otherwise) {
  return values.empty() ? otherwise : values[values.size() == 1 ? 0 : column];
}

/// Coordinates that may be empty, which means zeros.
inline double coordinate(ConstSpan coordinates, Index at) {
  return coordinates.empty() ? 0 : coordinates[at];
}

/// A part of coordinates, or of a gradient, that may be empty.
template <class Value>
std::span<Value> run_of(std::span<Value> values, Index first, Index count) {
  return values.empty() ? values : values.subspan(first, count);
}

using FactorPointer = std::unique_ptr<Factor>;
FactorPointer class_prior_factor(const BayesState& state);
/// Bernoulli, multinomial, exponential or Poisson.
FactorPointer count_factor(const BayesState& state, Distribution distribution,
                           std::vector<Index> columns);
FactorPointer categorical_factor(const BayesState& state, std::vector<Index> columns);
FactorPointer diagonal_gaussian_factor(const BayesState& state, std::vector<Index> columns);
FactorPointer full_gaussian_factor(const BayesState& state, std::vector<Index> columns);
FactorPointer uniform_factor(const BayesState& state, std::vector<Index> columns);
FactorPointer joint_factor(const BayesState& state, std::vector<Index> columns);

}  // namespace ogive::bayes
