// A regression, as the solvers' parameters see it:
//
//   minimise  sum_i weight_i loss(scores_i, y_i) + sum_kj (l2_j x_kj^2 / 2 + l1_j |x_kj|)
//   scores_ik = x_k,intercept + sum_j x_kj (feature_ij - centre_j) + offset_ik
#pragma once

#include <cstdint>
#include <optional>

#include "engine/data/dataset.h"
#include "engine/objectives/objective.h"
#include "kernels/sweep.h"

namespace ogive::regression {

enum class Loss : std::uint8_t { logistic, softmax, squared };

struct Likelihood {
  Loss loss = Loss::squared;
  /// Every class's label, in rising order.
  Vector classes = {};
  /// Whether the targets are probabilities: of the second class (one column) or of each.
  bool fractional = false;
  /// The position of the class that has no output.
  std::optional<Index> reference = {};
  /// Empty, or one for each class.
  Vector class_weights = {};

  [[nodiscard]] Index class_of(Index output) const {
    return output + (reference && output >= *reference ? 1 : 0);
  }
};

struct Problem {
  Dataset data;
  Likelihood likelihood;
  kernels::Terms terms = {};
  bool intercept = true;
  /// Empty means zeros. Of sparse data, only columns that are stored in every row have a centre.
  Vector centre = {};
  /// One for each column, and one for the intercept.
  Vector l2 = {};
  std::optional<NonSmooth> non_smooth = {};
  /// Adding a vector to every class's weights leaves the loss unchanged, and the prior then puts
  /// the optimum where they sum to zero. Steps stay in that subspace.
  bool sums_to_zero = false;

  [[nodiscard]] const double* centres() const { return centre.empty() ? nullptr : centre.data(); }

  /// A sweep that scores `parameters`, which hold `copies` times the outputs.
  [[nodiscard]] kernels::Sweep scoring(const Shard& shard, ConstSpan parameters,
                                       Index copies = 1) const {
    const Index outputs = copies * terms.outputs;
    return {.features = shard.features,
            .centre = centres(),
            .scores = {outputs, terms.columns, terms.by_column},
            .weights = parameters.data(),
            .intercepts = parameters.data() + outputs * terms.columns};
  }
};

/// Runs a sweep with scratch space of its own.
void run_sweep(const kernels::Sweep& job, const Shard& shard, const kernels::BlockFunction& use);

/// Subtracts from each column's weights their mean over the outputs.
void centre_outputs(const kernels::Terms& terms, Span parameters, const Executor& executor);

/// Subtracts from each column's weights the number that leaves the least penalty, within the
/// bounds.
void shift_outputs(const Problem& problem, Span parameters);

}  // namespace ogive::regression
